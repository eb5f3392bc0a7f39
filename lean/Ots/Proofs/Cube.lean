import Ots.Proofs.FixedGuess
/-! §4.2: relative ideals. With two labels, a row at size n − 1 is an edge of the Hamming cube. -/
namespace Ots
open Problem
variable {K : Type} [OrderedField K] {n : Nat} {P : Word n 2 → K} {g u v : Word n 2}

/-- Under zero-one loss, a best guess is a heaviest label. -/
theorem isBest_zeroOne {r} {v : Fin r → K} {g} : IsBest zeroOne v g ↔ ∀ y, v y ≤ v g :=
  forall_congr' fun y => by rw [risk_zeroOne, risk_zeroOne]; grind

/-! ## Chains -/

theorem farther_put (u : Word n 2) (q) : Farther g u (put u q (g q)) := by
  unfold Farther put; grind

theorem Farther.trans {w} (h : Farther g u v) (h' : Farther g v w) : Farther g u w :=
  fun x ne => h x (h' x ne)

theorem Edge.farther (edge : Edge g u v) : Farther g u v :=
  edge.elim fun q h => h.2 ▸ farther_put u q

/-- Correct the letters one at a time. -/
theorem Farther.chain (h : Farther g u v) : u = v ∨ Relation.TransGen (Edge g) u v := by
  suffices ∀ xs : List (Fin n), let w : Word n 2 := fun x => if x ∈ xs then v x else u x
      u = w ∨ Relation.TransGen (Edge g) u w by simpa [mem_all] using this all
  intro xs
  induction xs with
  | nil => simp
  | cons q xs ih =>
    by_cases same : q ∈ xs ∨ u q = v q
    · have : (fun x => if x ∈ q :: xs then v x else u x)
          = fun x => if x ∈ xs then v x else u x := by
        funext x; clear ih; grind
      simpa only [this] using ih
    have right : v q = g q := Classical.byContradiction fun ne => by have := h q ne; omega
    have edge : Edge g (fun x => if x ∈ xs then v x else u x)
        fun x => if x ∈ q :: xs then v x else u x :=
      ⟨q, by clear ih; grind, funext fun x => by unfold put; clear ih; grind⟩
    obtain start | chain := ih
    · rw [← start] at edge; exact .inr (.single edge)
    · exact .inr (chain.tail edge)

/-- A chain leads to a word that is strictly nearer. -/
theorem farther_of_chain (chain : Relation.TransGen (Edge g) u v) :
    Farther g u v ∧ ∃ q, u q ≠ g q ∧ v q = g q := by
  induction chain with
  | single edge => exact ⟨edge.farther, edge.imp fun q h => ⟨h.1, by simp [h.2]⟩⟩
  | tail _ edge ih =>
    refine ⟨ih.1.trans edge.farther, ih.2.imp fun q h => ⟨h.1, ?_⟩⟩
    exact Classical.byContradiction fun ne => edge.farther q ne h.2

/-- If the weight falls from u to v, it falls along some edge of the chain. -/
theorem falling_edge (h : Farther g u v) (falls : P v < P u) :
    ∃ a b, Farther g u a ∧ Edge g a b ∧ Farther g b v ∧ P b < P a := by
  obtain rfl | chain := h.chain
  · grind
  clear h
  induction chain with
  | single edge => exact ⟨_, _, fun _ => id, edge, fun _ => id, falls⟩
  | @tail w v chain edge ih =>
    by_cases last : P v < P w
    · exact ⟨w, v, (farther_of_chain chain).1, edge, fun _ => id, last⟩
    · obtain ⟨a, b, before, found, after, less⟩ := ih (by clear ih; grind)
      exact ⟨a, b, before, found, after.trans edge.farther, less⟩

/-- An ideal is a prior whose weight falls along no edge: its center is best on every last row. -/
theorem ideal_iff_best : IsIdeal P g ↔ ∀ q u, IsBest zeroOne (fun y => P (put u q y)) (g q) := by
  simp only [isBest_zeroOne]
  refine ⟨fun ideal q u y => ideal _ _ (by simpa using farther_put (g := g) (put u q y) q), ?_⟩
  refine fun best u v farther => Classical.byContradiction fun falls => ?_
  obtain ⟨a, _, _, ⟨q, _, rfl⟩, _, less⟩ := falling_edge (P := P) farther (by clear best; grind)
  have := best q a (a q)
  rw [put_self] at this; clear best; grind

/-! ## The claims -/

theorem hamming_ball_is_ideal (K : Type) [OrderedField K] : Statement.hamming_ball_is_ideal K := by
  intro n g radius
  have nonneg (u) : (0 : K) ≤ if distance u g ≤ radius then 1 else 0 := by split <;> simp
  have center := le_sum nonneg g
  rw [if_pos (by simp [distance])] at center
  refine ⟨⟨fun u => div_nonneg (nonneg u) (sum_nonneg nonneg), ?_⟩, fun u v farther => ?_⟩
  · simp only [ball, ← sum_div]; exact div_self (by clear nonneg; grind)
  · have : distance v g ≤ distance u g := List.countP_mono_left fun x _ => by simpa using farther x
    exact div_le (sum_nonneg nonneg) (by clear nonneg center; grind)

theorem theorem_2 (K : Type) [OrderedField K] : Statement.theorem_2 K := by
  intro n P b pos dist bayes
  simp only [ideal_iff_best]
  exact (constant_curve_criterion K n 2 2 P zeroOne b pos dist bayes).trans
    ⟨Classical.axiomOfChoice, fun ⟨g, best⟩ q => ⟨g q, best q⟩⟩

/-- The training set that shows u at all inputs but q can occur, and leaves the edge at q. -/
theorem edge_is_row (dist : IsDist P) (u : Word n 2) (q) :
    ∃ d : Data n 2, d.length = n - 1 ∧ (∀ x y, (x, y) ∈ d ↔ x ≠ q ∧ y = u x) ∧
      ∃ c, 0 < c ∧ ((cube P).joint (n - 1)).cell (d, q) = fun y => c * P (put u q y) := by
  have E : (cube P).Even := plain_even dist _ q.pos
  have mem (x) : x ∈ all.erase q ↔ x ≠ q := by simp [nodup_all.mem_erase_iff, mem_all]
  let d : Data n 2 := (all.erase q).map fun x => (x, u x)
  have shown : inputs d = all.erase q := by simp [d, inputs, Function.comp_def]
  have new : q ∉ inputs d := by simp [shown, mem]
  refine ⟨d, by simp [d, mem_all], by simp [d, mem]; grind, (cube P).reach (inputs d) q, ?_, ?_⟩
  · rw [reach, drawn, if_neg (by simp [shown, nodup_all.erase]), E.asked, fresh_new new]
    have := le_sum (fresh_nonneg (K := K) (inputs d)) q
    rw [fresh_new new, ← unseen] at this
    exact mul_pos (product_pos fun x _ => uniform_pos x) (div_pos (by grind) (by grind))
  · exact funext fun y => congrArg _ (onWords_last (by simp [Agrees, d]) new
      (by simpa [shown, mem] using fun x => Classical.em (x = q)) P y)

theorem chain_argument (K : Type) [OrderedField K] : Statement.chain_argument K := by
  refine fun n P g dist => ⟨fun u v => ⟨fun chain => ?_, fun h => h.2.chain.resolve_left h.1⟩,
    fun u v => falling_edge, fun a q falls => ⟨?_, ?_⟩⟩
  · obtain ⟨farther, q, wrong, right⟩ := farther_of_chain chain
    exact ⟨fun same => wrong (same ▸ right), farther⟩
  · obtain ⟨d, length, pairs, c, pos, row⟩ := edge_is_row dist a q
    refine ⟨d, length, pairs, ?_⟩
    simp only [row, risk_smul]
    exact mul_lt pos (by rw [risk_zeroOne, risk_zeroOne, put_self]; clear row pairs; grind)
  · obtain ⟨last, cost, matching⟩ :=
      matches_iff q.pos dist ((cube P).bayes_isBayes .split (by decide))
    refine ⟨last, _, cost, (plain_even dist _ q.pos).cost_always (by have := q.pos; omega) g, ?_⟩
    have : (plain P zeroOne).fixedCost g ≠ last := fun same => by
      have := isBest_zeroOne.1 ((matching g).2.1 same q a) (a q)
      rw [put_self] at this; clear matching; grind
    have := (matching g).1; clear matching; grind

/-- The regret of g on the edge u → v is max(0, P(u) − P(v)). -/
theorem ideal_defect (K : Type) [OrderedField K] : Statement.ideal_defect K := by
  intro n P g b pos dist bayes best
  obtain ⟨last, cost, gap⟩ := last_gap pos dist (fun q => 1 - g q) bayes
  refine ⟨_, last, (plain_even dist _ pos).bayes_first rfl bayes best, cost, (gap g).trans ?_⟩
  refine congrArg (· / _) (sum_congr fun q => sum_congr fun u => ?_)
  clear gap best
  by_cases wrong : u q = g q
  · rw [if_neg (by omega)]; simp [wrong]
  have labels (y) : y = u q ∨ y = g q := by omega
  rw [if_pos (by omega)]
  by_cases falls : P (put u q (g q)) ≤ P u
  · have : IsBest zeroOne (fun y => P (put u q y)) (u q) :=
      isBest_zeroOne.2 fun y => by rcases labels y with rfl | rfl <;> simp [falls]
    simp only [regret, ← isBest_iff.1 this, risk_zeroOne, put_self]; clear this labels; grind
  · rw [regret_eq_zero.2 <| isBest_zeroOne.2 fun y => by
      rcases labels y with rfl | rfl <;> simp; clear labels; grind]
    simp [falls]

/-- Pair each word that fits d with its neighbour across q. So the center is best on every row. -/
theorem IsIdeal.best (ideal : IsIdeal P g) {d : Data n 2} {q} (new : q ∉ inputs d) :
    IsBest zeroOne ((cube P).believed d q) (g q) := isBest_zeroOne.2 fun y => by
  change onWords P _ ≤ onWords P _
  rw [onWords_cons, onWords_cons, sum_put q y (g q)]
  refine sum_le fun u => ?_
  split; rotate_left; exact le_rfl
  next right =>
    have := isBest_zeroOne.1 (ideal_iff_best.1 ideal q u) y
    rw [← right, put_self] at this
    rw [shows_put new, shows_certain]; split <;> simp [this]

/-- So Bayes always guesses the center, and Lemma 3 applies with the truth f. -/
theorem corollary_1 (K : Type) [OrderedField K] : Statement.corollary_1 K := by
  intro n P g dist ideal f m room
  let M := { cube P with truth := some (onWords (point f)) }
  have E : M.Even := ⟨⟨uniform_isDist ⟨m, room⟩, (onWords_isPrior dist).evidence,
    (onWords_isPrior (point_isDist f)).evidence, nofun⟩, rfl, rfl⟩
  have same : M.total ((cube P).bayes (.toward g)) m = M.total (always g) m :=
    overRows_congr fun d q _ reached => by
      have best : g q ∈ all.filter fun y => IsBest (cube P).loss ((cube P).believed d q) y :=
        List.mem_filter.2 ⟨mem_all _, decide_eq_true (ideal.best (unseen_of_reach rfl reached))⟩
      congr 1; funext y
      simp only [bayes, Ties.choose, if_pos best]; simp [always]
  change M.cost _ m = _
  rw [cost_eq, same, ← cost_eq, E.cost_always room, fixedCost, distance, ← sum_count]
  refine congrArg (fun c => some (c / _)) (sum_congr fun q => ?_)
  have row : M.labels [] q = point (f q) :=
    funext fun y => (onWords_point f _).trans mul_one
  rw [row, show M.loss = zeroOne from rfl, risk_zeroOne, (point_isDist _).2, point]
  clear row same; grind

end Ots
