import Ots.Proofs.Refinement
/-! No free lunch, and Baxter's note.

Under the uniform prior, changing a target's label at an unseen q changes neither its weight nor the
likelihood of d. So all labels at q weigh the same, and no guess is better than another. -/
namespace Ots
open Problem
variable {K : Type} [OrderedField K] {n r m : Nat} {d : Data n r} {q : Fin n}

/-- A weight on words that ignores the letter at q is shared equally among the letters there. -/
theorem sum_vertical {F : Word n r → K} (blind : ∀ u y, F (put u q y) = F u) (y : Fin r) :
    ∑ u, (if u q = y then F u else 0) = sum all F / r := by
  have split : sum all F = ∑ z, ∑ u, if u q = z then F u else 0 := by
    rw [sum_comm]; exact sum_congr fun u => by rw [sum_single (u q) (by grind), if_pos rfl]
  have ne : (r : K) ≠ 0 := ne_of_gt (cast_pos y.pos)
  rw [split, sum_congr fun z => sum_put q z y F]
  simp only [blind, sum_const, length_all]; clear split blind; grind

theorem uniform_new (new : q ∉ inputs d) (y) :
    (onWords uniform ((q, y) :: d) : K) = onWords uniform d / r := by
  rw [onWords_cons, sum_vertical fun u y => by rw [shows_put new]; rfl]; rfl

/-- On a row whose labels weigh the same, every guess is wrong by the share 1 − 1/r. -/
theorem meanRisk_even {p : Fin r → K} (dist : IsDist p) (w : K) :
    meanRisk zeroOne p (fun _ => w / r) = (1 - 1 / r) * w := by
  have ne : (r : K) ≠ 0 := dist.nonempty.elim fun y => ne_of_gt (cast_pos y.pos)
  simp only [meanRisk, risk_zeroOne, sum_const, length_all, dist.mean]; grind

/-- The cost is linear in the prior, and the mass does not depend on it. -/
theorem nfl_over_priors (K : Type) [OrderedField K] : Statement.nfl_over_priors K := by
  intro n r M h test loss learner k chance P dist priors mean m c costs
  obtain ⟨i⟩ := dist.nonempty
  let total (Q : Word n r → K) :=
    M.overRows m fun d q => meanRisk M.loss (h d q) fun y => onWords Q ((q, y) :: d)
  have each (i) : sum all (M.chance m) ≠ 0 ∧ total (P i) = c i * sum all (M.chance m) := by
    have := cost_eq_some.1 (costs i)
    rwa [mass_eq_chance (M := M.withTruth (onWords (P i)))
      (onWords_isPrior (priors i)).evidence] at this
  have mixed (d) : onWords uniform d = ∑ i, chance i * onWords (P i) d := by
    simp only [onWords, ← mean, sum_mul, mul_sum, mul_assoc]; exact sum_comm _
  have linear : total uniform = ∑ i, chance i * total (P i) := by
    simp only [total, mixed, meanRisk_sum, meanRisk_smul, ← overRows_smul]
    simp only [overRows, mul_sum]
    exact (sum_congr fun _ => sum_comm _).trans (sum_comm _)
  have even : total uniform = (1 - 1 / r) * sum all (M.chance m) := by
    refine (overRows_congr (G := fun d _ => (1 - 1 / r : K) * onWords uniform d)
      fun d q _ reached => ?_).trans ?_
    · simp only [uniform_new (unseen_of_reach test reached), loss, meanRisk_even (learner d q)]
    · rw [overRows_smul, overRows_evidence fun _ => onWords_marginal _]
      simp [(priors i).nonempty.elim fun u => (onWords_isPrior (K := K) (uniform_isDist u)).empty]
  simp only [even, (each _).2, ← mul_assoc, ← sum_mul] at linear
  have := (each i).1; clear each even mixed costs mean; grind

theorem baxter_theorem_1 (K : Type) [OrderedField K] : Statement.baxter_theorem_1 K := by
  intro n m likelihood test h vertical one avoids learner
  let weight (d q) (f : Word n 2) := uniform f * likelihood f d * test d q
  have row (d) (length : d.length = m) (q) :
      (experiment uniform likelihood test m).cell (d, q)
        = fun _ => sum all (weight d q) / (2 : Nat) := by
    funext y
    rw [← sum_vertical (q := q) (fun f z => ?_) y]
    · exact sum_congr fun f => by simp only [point, weight]; clear avoids one; grind
    by_cases seen : q ∈ inputs d
    · have zero (f) : weight d q f = 0 := by
        by_cases possible : likelihood f d = 0
        · simp [weight, possible]
        · simp [weight, (avoids f d length possible).2 q seen]
      rw [zero, zero]
    · simp only [weight,
        vertical (put f q z) f d fun x mem => put_other f z fun same => seen (same ▸ mem)]
      rfl
  have mass : ∑ d ∈ sequences _ m, ∑ q, sum all (weight d q) = 1 := by
    rw [sum_congr fun d => sum_comm _, sum_comm, ← (uniform_isDist fun _ : Fin n => (0 : Fin 2)).2]
    refine sum_congr fun f => ?_
    refine .trans (sum_congr_on (g := fun d => uniform f * likelihood f d) fun d mem => ?_)
      (by rw [← mul_sum, one, mul_one])
    by_cases possible : likelihood f d = 0
    · simp [possible]
    · simp only [← mul_sum, (avoids f d (mem_sequences.1 mem) possible).1.2, mul_one]
  refine (sum_pairs ..).trans <| (sum_congr_on fun d mem => sum_congr fun q => by
    rw [row d (mem_sequences.1 mem), meanRisk_even (learner d q)]).trans ?_
  simp only [← mul_sum, mass]; clear row mass avoids one; grind

/-! ## A fixed test distribution -/

variable {sampling t : Fin n → K} {test : Test K n} {h : Learner K n 2 2}

theorem boolean_prior : IsPrior (onWords uniform : Prior K n 2) :=
  onWords_isPrior (uniform_isDist fun _ => 0)

theorem fixed_valid (dist : IsDist sampling) (tested : IsDist t) :
    (baxter sampling (.fixed t)).Valid :=
  ⟨dist, boolean_prior.evidence, boolean_prior.evidence, fun _ same => Test.fixed.inj same ▸ tested⟩

/-- m draws miss q with probability (1 − π(q))ᵐ. -/
theorem sum_missing (dist : IsDist sampling) (q m) :
    ∑ xs ∈ sequences _ m, product xs sampling * fresh K xs q = (1 - sampling q) ^ m := by
  induction m with
  | zero => simp [fresh]
  | succ m ih =>
    rw [sum_sequences, pow_succ, ← ih, sum_mul]
    refine sum_congr fun xs => ?_
    rw [← dist.2, ← sum_ite (f := sampling) q, ← sum_sub, mul_sum]
    exact sum_congr fun x => by rw [fresh_cons, product_cons]; clear ih; grind

/-- The learner is right where it has seen the test point, and wrong half the time elsewhere. -/
theorem cost_of_fits (dist : IsDist sampling) (tested : IsDist t) (learner : IsLearner h)
    (fits : ∀ d, (baxter sampling (.fixed t)).Possible m d →
      ∀ x y, (x, y) ∈ d → t x ≠ 0 → h d x y = 1) :
    (baxter sampling (.fixed t)).cost h m = some ((∑ x, t x * (1 - sampling x) ^ m) / 2) := by
  let M := baxter sampling (.fixed t)
  have V : M.Valid := fixed_valid dist tested
  have prior : IsPrior M.nature := boolean_prior
  have rows : M.total h m = M.overRows m fun d q => fresh K (inputs d) q / 2 * M.nature d := by
    refine overRows_congr fun d q length reached => ?_
    change meanRisk zeroOne (h d q) (fun y => onWords uniform ((q, y) :: d)) = _ * onWords uniform d
    by_cases seen : q ∈ inputs d
    · obtain ⟨y, mem⟩ := mem_inputs.1 seen
      have others (z) := onWords_conflict (uniform : Word n 2 → K) (z := z) mem
      simp only [fresh_old seen, zero_div, zero_mul, meanRisk, risk_zeroOne, onWords_marginal]
      refine sum_eq_zero fun g _ => ?_
      by_cases right : g = y
      · simp [right, onWords_repeat _ mem]
      by_cases possible : (onWords uniform d : K) = 0
      · simp [possible, others g right]
      have drawn : 0 < M.drawn (inputs d) := by
        have := drawn_nonneg V (inputs d); unfold reach at reached; clear fits others; grind
      have evidence : (0 : K) < onWords uniform d := by
        have := (boolean_prior (K := K)).nonneg d; clear fits others; grind
      have asked : t q ≠ 0 := fun zero => reached (by simp [reach, Problem.asked, M, baxter, zero])
      rw [(learner d q).eq_one.1 (fits d ⟨length, mul_pos drawn evidence⟩ q y mem asked) g right,
        zero_mul]
    · simp only [uniform_new seen, meanRisk_even (learner d q), fresh_new seen]; clear fits; grind
  change M.cost h m = _
  rw [cost_eq_some, mass_fixed V rfl (fun _ => rfl) tested, mul_one, rows, sum_div]
  refine ⟨one_ne_zero, sum_congr fun q => ?_⟩
  simp only [← mul_assoc]
  rw [sum_evidence prior.marginal fun xs => M.reach xs q * (fresh K xs q / 2), prior.empty,
    mul_one, ← sum_missing dist, mul_sum, sum_div]
  refine sum_congr fun xs => ?_
  rw [reach, drawn_draws rfl]
  change product xs sampling * t q * _ = _; clear rows fits; grind

theorem one_pow (m : Nat) : (1 : K) ^ m = 1 := Lean.Grind.Semiring.one_pow m

/-- Powers of a probability fall, and no faster than Bernoulli's inequality says. -/
theorem pow_bounds {p : K} (nonneg : 0 ≤ p) (atMost : p ≤ 1) (m : Nat) :
    1 - m * p ≤ (1 - p) ^ m ∧ (1 - p) ^ m ≤ 1 ∧ (1 ≤ m → (1 - p) ^ m ≤ 1 - p) := by
  induction m with
  | zero => simp
  | succ m ih =>
    have lower := mul_le (show 0 ≤ 1 - p by clear ih; grind) ih.1
    have upper := mul_le (show 0 ≤ 1 - p by clear ih; grind) ih.2.1
    have := mul_nonneg (cast_nonneg m) (mul_self_nonneg p)
    rw [pow_succ, cast_succ]; clear ih
    generalize (1 - p) ^ m = c, (m : K) = k at *; grind

theorem baxter_disjoint_supports (K : Type) [OrderedField K] :
    Statement.baxter_disjoint_supports K := by
  intro n m sampling t dist tested some M disjoint
  have avoids (apart : disjoint) (d) (possible : M.Possible m d) (x) (mem : x ∈ inputs d) :
      t x = 0 := (apart x).resolve_left fun zero => by
    have := possible.2
    rw [drawn_draws rfl, product_eq_zero (f := M.sampling) mem zero, zero_mul] at this; grind
  refine ⟨⟨fun never x => ?_, avoids⟩, fun apart h learner => ?_⟩
  · -- The training set that draws x every time is possible.
    refine Classical.or_iff_not_imp_left.2 fun ne =>
      never (List.replicate m (x, 0)) ⟨by simp, mul_pos ?_ ?_⟩ x (by simp [inputs]; omega)
    · have pos : 0 < sampling x := by have := dist.1 x; clear never avoids; grind
      rw [drawn_draws rfl]; exact product_pos (by simp +contextual [inputs, M, baxter, pos])
    · have least := le_sum (a := fun _ => 0)
        (f := fun u : Word n 2 => if Agrees u (List.replicate m (x, 0)) then uniform u else (0 : K))
        fun u => by split; exact le_of_lt (uniform_pos u); exact le_rfl
      rw [← onWords_eq, if_pos (by simp +contextual [Agrees])] at least
      exact Lean.Grind.Preorder.lt_of_lt_of_le (uniform_pos _) least
  · rw [cost_of_fits dist tested learner fun d possible x y mem ne =>
      absurd (avoids apart d possible x (mem_inputs.2 ⟨y, mem⟩)) ne, sum_congr (g := t), tested.2]
    intro x; rcases apart x with zero | zero <;> simp [zero, one_pow]

theorem baxter_overlap_escapes (K : Type) [OrderedField K] :
    Statement.baxter_overlap_escapes K := by
  intro n m sampling t h dist tested M error learner fits
  refine ⟨cost_of_fits dist tested learner fun d possible x y mem _ => fits d possible x y mem, ?_⟩
  have bounds (x) := pow_bounds (dist.1 x) (dist.2 ▸ le_sum dist.1 x) m
  refine fun some => ⟨fun less => Classical.byContradiction fun apart => ?_, ?_⟩
  · have each (x) : t x * (1 - sampling x) ^ m = t x := by
      have := dist.1 x; have := tested.1 x; have := not_exists.1 apart x
      obtain zero | zero : sampling x = 0 ∨ t x = 0 := by clear bounds apart less; grind
      all_goals simp [zero, one_pow]
    simp only [error, each, tested.2] at less; clear each bounds; grind
  · rintro ⟨x, drawn, asked⟩
    have := sum_lt (fun x => mul_le (tested.1 x) (bounds x).2.1) x
      (mul_lt asked (by have := (bounds x).2.2 some; clear bounds; grind))
    rw [tested.mean] at this; exact div_lt (by grind) this

theorem baxter_large_spaces (K : Type) [OrderedField K] : Statement.baxter_large_spaces K := by
  intro n m h pos some M learner fits
  have dist : IsDist (uniform : Fin n → K) := uniform_isDist ⟨0, pos⟩
  obtain ⟨cost, escapes⟩ := baxter_overlap_escapes K n m uniform uniform h dist dist learner fits
  refine ⟨_, cost, (escapes some).2 ⟨⟨0, pos⟩, uniform_pos _, uniform_pos _⟩, ?_⟩
  have := sum_le (l := all) fun x => mul_le (dist.1 x)
    (uniform_fin (K := K) x ▸ (pow_bounds (dist.1 x) (dist.2 ▸ le_sum dist.1 x) m).1 :
      1 - (m : K) * (1 / n) ≤ (1 - 1 / n) ^ m)
  rw [dist.mean, dist.mean] at this
  simp only [show ∀ x : Fin n, 1 - (uniform x : K) = 1 - 1 / n by simp [uniform_fin], dist.mean]
  have ne : (n : K) ≠ 0 := ne_of_gt (cast_pos pos)
  rw [show (m : K) / (2 * n) = m * (1 / n) / 2 by clear this cost escapes; grind]
  generalize (m : K) * (1 / n) = a, (1 - 1 / n : K) ^ m = b at this
  clear cost escapes ne; grind

end Ots
