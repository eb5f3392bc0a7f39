import Ots.Proofs.Costs
import Ots.Proofs.Unseen
/-! Lemmas 1 and 2, and the iid curves.

Summing out the last label is the prior's business. So whether one more pair refines the table is a
question about the inputs alone: do they *thin*? -/
namespace Ots
variable {K : Type} [OrderedField K] {n r s m : Nat}

namespace Problem
variable {M : Problem K n r s} {c : K}

/-- Summed over one more input, the weight of each row of size m is multiplied by the same c. -/
structure Thins (M : Problem K n r s) (m : Nat) (c : K) : Prop where
  pos : 0 < c
  step : ∀ xs q, xs.length = m → ∑ x, M.reach (x :: xs) q = c * M.reach xs q

theorem Thins.chance (thins : M.Thins m c) (q) : M.chance (m + 1) q = c * M.chance m q := by
  rw [Problem.chance, sum_sequences, Problem.chance, mul_sum]
  exact sum_congr_on fun xs mem => thins.step xs q (mem_sequences.1 mem)

theorem Thins.mass (thins : M.Thins m c) (V : M.Valid) : M.mass (m + 1) = c * M.mass m := by
  simp only [mass_eq_chance V.nature, thins.chance, mul_sum]

theorem Thins.refinesAt (thins : M.Thins m c) (V : M.Valid) (pos : 0 < M.mass m) :
    M.RefinesAt m dropLastPair := by
  have pos' : 0 < M.mass (m + 1) := thins.mass V ▸ mul_pos thins.pos pos
  refine ⟨_, _, M.table_eq.trans (if_neg (ne_of_gt pos')), M.table_eq.trans (if_neg (ne_of_gt pos)),
    by simp +contextual [joint, dropLastPair, mem_all], fun ⟨d, q⟩ mem z => ?_⟩
  have mem := (mem_pairs.1 mem).1
  simp only [Table.parts, sum_filter, sum_rows, sum_sequences, dropLastPair, List.tail_cons]
  rw [sum_single q (by simp +contextual), sum_single_on nodup_sequences mem (by simp +contextual)]
  simp only [decide_true, if_true, cell_eq, ← sum_div, sum_all_pairs, inputs_cons, ← mul_sum,
    labels, V.nature.forget, ← sum_mul]
  rw [thins.step _ q (by simpa using mem), thins.mass V, mul_assoc,
    mul_div_mul (ne_of_gt thins.pos)]

theorem table_valid (V : M.Valid) {P} (table : M.table m = some P) : P.Valid ∧ P.mass = 1 := by
  rw [table_eq] at table; split at table <;> cases table
  next defined =>
    refine ⟨⟨nodup_pairs nodup_sequences nodup_all, fun ⟨d, q⟩ y => div_nonneg
      (mul_nonneg (reach_nonneg V (inputs d) q) (labels_nonneg V d q y)) (mass_nonneg V m)⟩, ?_⟩
    simp only [Table.mass, Table.weight, ← sum_div]; exact div_self defined

/-- Theorem 1 or Theorem 3, on the tables at m + 1 and at m. -/
theorem RefinesAt.price_le {T} (refines : M.RefinesAt m T) (V : M.Valid) {price}
    (concave : Concave price) : DoesNotRiseAt (M.priceCurve price) m := by
  obtain ⟨fine, coarse, later, earlier, refines⟩ := refines
  exact ⟨_, _, congrArg _ earlier, congrArg _ later,
    refines.fold_le (table_valid V later).1 (table_valid V earlier).1.1 concave⟩

theorem RefinesAt.doesNotRise {T} (refines : M.RefinesAt m T) (V : M.Valid) {h price}
    (concave : Concave price) (pays : M.Pays h price) : DoesNotRiseAt (M.cost h) m :=
  pays.cost V concave.smul ▸ refines.price_le V concave

/-! ## A test that ignores the data -/

theorem thins_fixed (dist : IsDist M.sampling) (size : M.size = .draws) {t}
    (test : ∀ xs, M.asked xs = t) (m) : M.Thins m 1 :=
  ⟨by grind, fun xs q _ => by
    simp only [reach, drawn_draws size, test, product_cons, mul_assoc, dist.mean, one_mul]⟩

theorem chance_fixed (dist : IsDist M.sampling) (size : M.size = .draws) {t}
    (test : ∀ xs, M.asked xs = t) (m q) : M.chance m q = t q := by
  induction m with
  | zero => simp [chance, reach, test]
  | succ m ih => rw [(thins_fixed dist size test m).chance, ih, one_mul]

theorem mass_fixed (V : M.Valid) (size : M.size = .draws) {t} (test : ∀ xs, M.asked xs = t)
    (dist : IsDist t) (m) : M.mass m = 1 := by
  simp only [mass_eq_chance V.nature, chance_fixed V.sampling size test, dist.2]

theorem asked_iid (test : M.test = .iid) (xs) : M.asked xs = M.sampling := by
  funext q; simp [asked, test]

theorem refinesAt_fixed (V : M.Valid) (size : M.size = .draws) {t} (test : ∀ xs, M.asked xs = t)
    (dist : IsDist t) (m) : M.RefinesAt m dropLastPair :=
  (thins_fixed V.sampling size test m).refinesAt V (by rw [mass_fixed V size test dist]; grind)

/-! ## Uniform sampling, off the training set -/

/-- The hypotheses of Lemma 2. -/
structure Even (M : Problem K n r s) : Prop extends M.Valid where
  ots : M.test = .ots
  uniform : M.sampling = uniform

theorem Even.share_pos (E : M.Even) : (0 : K) < 1 / n :=
  div_pos (by grind) (cast_pos (inputs_pos E.toValid))

theorem Even.sampling_eq (E : M.Even) (x) : M.sampling x = 1 / n := E.uniform ▸ uniform_fin x

theorem Even.asked (E : M.Even) (xs q) : M.asked xs q = fresh K xs q / unseen K xs := by
  have each (x) : (if x ∈ xs then 0 else M.sampling x) = 1 / n * fresh K xs x := by
    rw [E.sampling_eq, fresh]; split <;> simp
  simp only [Problem.asked, E.ots, each, ← mul_sum]
  exact mul_div_mul (ne_of_gt E.share_pos) ..

/-- A repeat leaves the law of the test point alone, and so do the new inputs on average. In
distinct inputs there are no repeats, and only the share (n − m)/n of the weight goes on. -/
theorem Even.thins (E : M.Even) (room : m + 1 < n) : ∃ c, M.Thins m c := by
  have two := cast_add_two_le (K := K) room
  have enough (xs : List (Fin n)) (length : xs.length = m) : 1 < unseen K xs := by
    have := unseen_ge (K := K) xs; rw [length] at this; grind
  have hn : (n : K) ≠ 0 := ne_of_gt (cast_pos (by omega))
  cases size : M.size
  · refine ⟨1, by grind, fun xs q length => ?_⟩
    have each (x) : M.reach (x :: xs) q = 1 / n * M.drawn xs * ((1 - fresh K xs x) * M.asked xs q
        + fresh K xs x * (fresh K (x :: xs) q / unseen K (x :: xs))) := by
      simp only [reach, drawn_draws size, product_cons, E.sampling_eq, E.asked]
      by_cases h : x ∈ xs
      · simp [fresh_old h, fresh_repeat h, unseen_old h]
      · simp [fresh_new h]
    have ne : unseen K xs ≠ 0 := by have := enough xs length; grind
    simp only [each, ← mul_sum, sum_add, ← sum_mul, sum_old, sum_new_tests (enough xs length)]
    rw [reach, E.asked]; clear each enough two; grind
  · refine ⟨(n - m) / n, div_pos (by grind) (cast_pos (by omega)), fun xs q length => ?_⟩
    have each (x) : M.reach (x :: xs) q
        = 1 / n * M.drawn xs * (fresh K xs x * (fresh K (x :: xs) q / unseen K (x :: xs))) := by
      simp only [reach, drawn_distinct size, E.sampling_eq, E.asked]
      by_cases h : x ∈ xs
      · simp [fresh_old h, h]
      · simp [fresh_new h, h]
    simp only [each, ← mul_sum, sum_new_tests (enough xs length)]
    by_cases zero : M.drawn xs = 0
    · simp [reach, zero]
    have ne : (n : K) - m ≠ 0 := by grind
    rw [reach, E.asked, unseen_nodup (nodup_of_drawn size zero), length]
    clear each enough two; grind

/-- Below n, a test point can exist, and it is any input alike. -/
theorem Even.chance (E : M.Even) (room : m < n) :
    0 < M.mass m ∧ ∀ q, M.chance m q = M.mass m * (1 / n) := by
  induction m with
  | zero =>
    have one : M.mass 0 = 1 := by
      simp only [mass_eq_chance E.nature, chance_zero E.sampling E.ots, E.sampling.2]
    exact ⟨by grind, fun q => by rw [chance_zero E.sampling E.ots, E.sampling_eq, one, one_mul]⟩
  | succ m ih =>
    obtain ⟨c, thins⟩ := E.thins room
    obtain ⟨pos, same⟩ := ih (by omega)
    rw [thins.mass E.toValid]
    exact ⟨mul_pos thins.pos pos, fun q => by rw [thins.chance, same, mul_assoc]⟩

theorem Even.mass_pos (E : M.Even) (room : m < n) : 0 < M.mass m := (E.chance room).1

theorem Even.refinesAt (E : M.Even) (room : m + 1 < n) : M.RefinesAt m dropLastPair :=
  (E.thins room).elim fun _ thins => thins.refinesAt E.toValid (E.mass_pos (by omega))

end Problem
open Problem

theorem plain_even {P : Word n r → K} (h : IsDist P) (L : Loss K s r) (pos : 0 < n) :
    (plain P L).Even := ⟨plain_valid h L pos, rfl, rfl⟩

theorem lemma_1 (K : Type) [OrderedField K] : Statement.lemma_1 K := fun _ _ _ _ V test size =>
  refinesAt_fixed V size (asked_iid test) V.sampling

theorem lemma_2 (K : Type) [OrderedField K] : Statement.lemma_2 K :=
  fun _ _ _ _ V test sampling _ => Even.refinesAt ⟨V, test, sampling⟩

theorem bayes_monotone_iid (K : Type) [OrderedField K] : Statement.bayes_monotone_iid K :=
  fun n r s M _ V truth test size bayes m =>
    (lemma_1 K n r s M V test size m).doesNotRise V (bayesPrice_concave _) (bayes.pays truth)

theorem gibbs_monotone_iid (K : Type) [OrderedField K] : Statement.gibbs_monotone_iid K :=
  fun n r M V truth test size negative m =>
    (lemma_1 K n r r M V test size m).doesNotRise V (gibbsPrice_concave negative)
      (gibbs_pays V truth)

end Ots
