import Ots.Proofs.Rationals
/-! The readings of the paper that are false, and the target whose cost rises.

Each witness is a small prior. Lean's kernel computes its costs from the definitions, on `Rat`. -/
namespace Ots
open Problem
variable {K : Type} [OrderedField K] {n r s m : Nat}

/-- A prior as a problem file gives it: words, each with a whole weight. -/
def weighted (n r : Nat) (weights : List (List Nat × Nat)) : Word n r → Rat := fun u =>
  ((weights.lookup (all.map fun x => (u x).val)).getD 0 : Nat) / ((weights.map (·.2)).sum : Nat)

instance (p : Word n r → Prop) [DecidablePred p] : Decidable (∀ u, p u) :=
  decidable_of_iff (all.all fun u => p u) (by simp [mem_all])
instance (p : Ties n s → Prop) [DecidablePred p] : Decidable (∀ ties, p ties) :=
  decidable_of_iff (p .split ∧ p .first ∧ p .last ∧ ∀ g, p (.toward g))
    ⟨fun h ties => by cases ties <;> simp [h], fun h => ⟨h _, h _, h _, fun _ => h _⟩⟩
instance (p : Word n r → Rat) : Decidable (IsDist p) := inferInstanceAs (Decidable (_ ∧ _))
instance (p : Fin n → Rat) : Decidable (IsDist p) := inferInstanceAs (Decidable (_ ∧ _))
instance (P : Word n 2 → Rat) (g) : Decidable (IsIdeal P g) := by
  unfold IsIdeal Farther; infer_instance

/-- From n distinct inputs on, no test point is left. -/
theorem room_of_cost {M : Problem K n r s} (test : M.test = .ots) (size : M.size = .distinct) {h c}
    (cost : M.cost h m = some c) : m < n := by
  refine Classical.byContradiction fun full => (cost_eq_some.1 cost).1 ?_
  rw [mass_eq, overRows_congr (G := fun _ _ => 0) fun d q length reached => ?_]
  · simp [overRows]
  have distinct := List.nodup_cons.2 ⟨unseen_of_reach test reached, nodup_of_reach size reached⟩
  have := unseen_nodup (K := K) distinct ▸ unseen_nonneg (q :: inputs d)
  have := cast_le (K := K) (Nat.le_of_not_lt full)
  simp only [List.length_cons, length_inputs, length, cast_succ] at *; grind

def zeros : Word n 2 := fun _ => 0

/-- On no data Bayes guesses 00. After a 0, a 1 at the other input is twice as likely as a 0. -/
def misleading := weighted 2 2 [([0, 0], 1), ([0, 1], 2), ([1, 0], 2)]

theorem fixed_target_can_rise (K : Type) [OrderedField K] : Statement.fixed_target_can_rise K := by
  refine ⟨2, fun u => ofRat K (misleading u), zeros, 0, .ofRat (by decide +kernel),
    ofRat_pos.2 (by decide +kernel), ?_, ?_⟩
  · rw [targetCost_ofRat, risesAt_ofRat]; exact ⟨0, 1, by decide +kernel⟩
  · simp only [← (cube_mirrors misleading).cell, ofRat_inj, ofRat_eq_zero]
    change ∀ k < 2, ∀ row ∈ ((cube misleading).joint k).rows, _
    decide +kernel

/-- An ideal with center 01. After either label of the center, the other label is a tie. -/
def corner := weighted 2 2 [([0, 0], 1), ([0, 1], 1), ([1, 1], 1)]

theorem corollary_1_any_ties (K : Type) [OrderedField K] : Statement.corollary_1_any_ties K := by
  have ideal : IsIdeal corner id := by decide +kernel
  intro printed
  obtain ⟨ties, rule, never⟩ := printed 2 (fun u => ofRat K (corner u)) id
    (.ofRat (by decide +kernel)) fun u v farther => ofRat_le.2 (ideal u v farther)
  refine never id 0 (ofRat_pos.2 (by decide +kernel)) ?_
  rw [targetCost_ofRat, risesAt_ofRat]
  obtain rfl | rfl | rfl : ties = .split ∨ ties = .first ∨ ties = .last := by simpa using rule
  all_goals exact ⟨0, 1 / 2, by decide +kernel⟩

/-- Bayes always guesses 00. The average stays at 1/6, and the targets cost 0 and 1/2. -/
def lopsided := weighted 2 2 [([0, 0], 2), ([0, 1], 1)]

theorem lopsided_flat : ∀ m < 2, averageCost lopsided m = some (1 / 6) := by decide +kernel

theorem lopsided_differs (ties) : TargetsDiffer lopsided ties :=
  ⟨zeros, by decide +kernel, 0, by decide, by revert ties; decide +kernel⟩

theorem constant_means_no_variability (K : Type) [OrderedField K] :
    Statement.constant_means_no_variability K := fun printed =>
  (printed 2 (fun u => ofRat K (lopsided u)) (.ofRat (by decide +kernel))
    ⟨_, fun m room => by simp only [averageCost_ofRat, lopsided_flat m room]; rfl⟩).elim
    fun ties same => same ((targetsDiffer_ofRat _ _).2 (lopsided_differs ties))

/-- On two inputs, a curve has one step. -/
theorem only_step {p : Nat → Prop} (h : p 0) (m) (room : m + 1 < 2) : p m :=
  (show 0 = m by omega) ▸ h

/-- Unless ties go toward one of them, both targets cost 1/2, and then 0. -/
def opposites := weighted 2 2 [([0, 1], 1), ([1, 0], 1)]

theorem decreasing_means_variability (K : Type) [OrderedField K] :
    Statement.decreasing_means_variability K := by
  constructor <;> intro printed
  · have := printed 2 (fun u => ofRat K (lopsided u)) (.ofRat (by decide +kernel))
    simp only [averageCost_ofRat, fallsAt_ofRat, targetsDiffer_ofRat] at this
    obtain ⟨ties, implies⟩ := this
    obtain ⟨m, a, b, before, after, falls⟩ := implies (lopsided_differs ties)
    rw [lopsided_flat _ (room_of_cost rfl rfl before)] at before
    rw [lopsided_flat _ (room_of_cost rfl rfl after)] at after
    cases before; cases after; exact Rat.lt_irrefl falls
  · have same : ∀ ties ∈ [.split, .first, .last], ∀ f, 0 < opposites f →
        ∀ m < 2, targetCost opposites ties f m = averageCost opposites m := by decide +kernel
    have := printed 2 (fun u => ofRat K (opposites u)) (by decide) (.ofRat (by decide +kernel))
    simp only [averageCost_ofRat, fallsAt_ofRat, targetsDiffer_ofRat] at this
    obtain ⟨ties, rule, f, possible, m, room, differs⟩ :=
      this (only_step ⟨1 / 2, 0, by decide +kernel⟩)
    exact differs (same ties rule f possible m room)

/-- One pair reveals the target. The average goes from 1/3 to 0, and neither target's cost rises. -/
def twins := weighted 2 2 [([0, 0], 2), ([1, 1], 1)]

theorem abstract_fixed_target_iff (K : Type) [OrderedField K] :
    Statement.abstract_fixed_target_iff K := fun printed => by
  have costs : ∀ ties f, 0 < twins f → targetCost twins ties f 1 = some 0 ∧
      targetCost twins ties f 0 ∈ [some 0, some 1] := by decide +kernel
  have := printed 2 (fun u => ofRat K (twins u)) (by decide) (.ofRat (by decide +kernel))
  simp only [averageCost_ofRat, fallsAt_ofRat, targetCost_ofRat, risesAt_ofRat, ofRat_pos] at this
  obtain ⟨ties, f, m, possible, a, b, before, after, rises⟩ :=
    this (only_step ⟨1 / 3, 0, by decide +kernel⟩)
  obtain rfl : m = 0 := by have := room_of_cost rfl rfl after; omega
  have := costs ties f possible
  rw [before, after] at this; clear costs printed; grind

/-- After a 1, the other label is 0 or 2, and Gibbs guesses between the two ends. -/
def apart := weighted 2 3 [([0, 1], 1), ([1, 0], 1), ([1, 2], 1), ([2, 1], 1)]
def cubic : Loss Rat 3 3 := fun g y => ((g - y : Int).natAbs ^ 3 : Nat)

theorem gibbs_any_loss (K : Type) [OrderedField K] : Statement.gibbs_any_loss K := by
  have grows : GrowsWithDistance cubic := by unfold GrowsWithDistance; decide +kernel
  have H := plain_mirrors (K := K) apart (L₀ := cubic) fun _ _ => rfl
  refine fun printed => printed 2 3 (fun u => ofRat K (apart u)) (fun g y => ofRat K (cubic g y))
    (.ofRat (by decide +kernel)) (fun a b c d near => ofRat_lt.2 (grows a b c d near)) 0 ?_
  rw [H.cost H.gibbs, risesAt_ofRat]; exact ⟨3 / 2, 2, by decide +kernel⟩

/-- Three inputs, one target, and sizes in draws. -/
def single (K : Type) [OrderedField K] : Problem K 3 2 2 := (cube (point zeros)).withSize .draws

theorem single_cell (row) (mem : row ∈ ((single Rat).joint 3).rows) :
    ∃ k : Nat, ((single Rat).joint 3).cell row 0 / (7 / 9) = k / 42 := by
  obtain ⟨d, q⟩ := row
  have reached : ∀ xs ∈ sequences _ 3, ∀ q,
      ∃ k : Nat, k < 3 ∧ (single Rat).reach xs q / (7 / 9) = k / 42 := by
    decide +kernel
  obtain ⟨k, _, value⟩ := reached (inputs d) (by simpa using (mem_pairs.1 mem).1) q
  have label : (single Rat).labels d q 0 = _ := (onWords_point zeros _).trans (shows_certain ..)
  simp only [cell_eq, label]; split
  · exact ⟨k, by rwa [mul_one]⟩
  · exact ⟨0, by rw [mul_zero]; decide +kernel⟩

/-- Each cell at size 3 is a multiple of 1/42, and so is any sum of them. One at size 2 is 1/18. -/
theorem lemma_2_as_printed (K : Type) [OrderedField K] : Statement.lemma_2_as_printed K := by
  have H : Mirrors (single Rat) (single K) :=
    ⟨ofRat_uniform, ofRat_certain zeros, ofRat_certain zeros, ofRat_zeroOne, ⟨rfl, rfl⟩, rfl⟩
  have V : (single Rat).Valid := ⟨by decide +kernel, (onWords_isPrior (point_isDist _)).evidence,
    (onWords_isPrior (point_isDist _)).evidence, nofun⟩
  have table (m) {mass : Rat} (value : ∑ q, (single Rat).chance m q = mass) (ne : mass ≠ 0) :
      (single K).table m = some ⟨((single Rat).joint m).rows,
        fun row y => ofRat K (((single Rat).joint m).cell row y / mass)⟩ := by
    simp only [table_eq, ← H.mass, mass_eq_chance V.nature, value, ofRat_eq_zero, if_neg ne,
      ofRat_div, H.cell]
    rfl
  have two := table 2 (mass := 1) (by decide +kernel) (by decide +kernel)
  have three := table 3 (mass := 7 / 9) (by decide +kernel) (by decide +kernel)
  intro printed
  obtain ⟨T, fine, coarse, later, earlier, _, merged⟩ := printed 3 2 (point zeros) (point_isDist _)
    (congrArg Option.isSome two) (congrArg Option.isSome three)
  cases three.symm.trans later; cases two.symm.trans earlier
  have cell := merged ([(0, 0), (0, 0)], 1) (mem_pairs.2 ⟨mem_sequences.2 rfl, mem_all _⟩) 0
  simp only [← ofRat_sum, ofRat_inj, Table.parts] at cell
  have multiples (l : List _) (part : ∀ row ∈ l, row ∈ ((single Rat).joint 3).rows) :
      ∃ k : Nat, ∑ row ∈ l, ((single Rat).joint 3).cell row 0 / (7 / 9) = k / 42 := by
    induction l with
    | nil => exact ⟨0, by decide +kernel⟩
    | cons row l ih =>
      obtain ⟨j, first⟩ := single_cell row (part row (by simp))
      obtain ⟨k, rest⟩ := ih fun row mem => part row (by simp [mem])
      refine ⟨j + k, ?_⟩
      rw [sum_cons, first, rest, Rat.natCast_add]; simp only [Rat.div_def, Rat.add_mul]
  obtain ⟨k, total⟩ := multiples _ fun _ mem => (List.mem_filter.1 mem).1
  have value : ((single Rat).joint 2).cell ([(0, 0), (0, 0)], 1) 0 / 1 = 1 / 18 := by decide +kernel
  have : (1 / 18 : Rat) = k / 42 := value.symm.trans (cell.trans total)
  have : (3 * k : Rat) = 7 := by clear multiples cell merged total value table; grind
  have : 3 * k = 7 := by exact_mod_cast this
  omega

end Ots
