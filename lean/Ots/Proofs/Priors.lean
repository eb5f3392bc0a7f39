import Ots.Definitions.Settings
import Ots.Proofs.Sums
/-! Mixtures of targets are priors; sums over labels; and sums over words. -/
namespace Ots
variable {K α : Type} [OrderedField K] {n r m : Nat} {d : Data n r}

@[simp] theorem inputs_nil : inputs ([] : Data n r) = [] := rfl
@[simp] theorem inputs_cons (x y) : inputs ((x, y) :: d) = x :: inputs d := rfl
@[simp] theorem length_inputs : (inputs d).length = d.length := List.length_map _
theorem mem_inputs {x} : x ∈ inputs d ↔ ∃ y, (x, y) ∈ d := by simp [inputs]

/-! ## Mixtures -/

@[simp] theorem shows_nil (f : Target K n r) : shows f [] = 1 := rfl
theorem shows_cons (f : Target K n r) (x y) : shows f ((x, y) :: d) = f x y * shows f d := rfl

theorem certain_isTarget (u : Word n r) : IsTarget (certain u : Target K n r) :=
  fun x => point_isDist (u x)

theorem noisy_isTarget {noise : Fin n → Fin r → Fin r → K} {f : Target K n r}
    (channel : ∀ x z, IsDist (noise x z)) (h : IsTarget f) : IsTarget (noisy noise f) := fun x =>
  ⟨fun y => sum_nonneg fun z => mul_nonneg ((h x).1 z) ((channel x z).1 y), by
    simp only [noisy]; rw [sum_comm]; simp only [← mul_sum, (channel x _).2, mul_one, (h x).2]⟩

/-- Summing out a label forgets its pair, whatever the weights are. -/
theorem marginal_of_targets {l : List α} (w : α → K) {f : α → Target K n r}
    (h : ∀ a ∈ l, IsTarget (f a)) (x) (d : Data n r) :
    ∑ y, ∑ a ∈ l, w a * shows (f a) ((x, y) :: d) = ∑ a ∈ l, w a * shows (f a) d := by
  rw [sum_comm]
  exact sum_congr_on fun a mem => by simp only [shows_cons, ← mul_sum, (h a mem x).mean]

theorem isPrior_of_targets {l : List α} {w : α → K} {f : α → Target K n r}
    (nonneg : ∀ a ∈ l, 0 ≤ w a) (one : sum l w = 1) (h : ∀ a ∈ l, IsTarget (f a)) :
    IsPrior fun d => ∑ a ∈ l, w a * shows (f a) d where
  nonneg d := le_trans (by simp) <| sum_le_on (f := fun _ => 0) fun a mem =>
    mul_nonneg (nonneg a mem) (product_nonneg fun pair => (h a mem pair.1).1 pair.2)
  empty := by simpa
  reorder d e perm := sum_congr fun a => by rw [shows, product_perm perm, shows]
  marginal := marginal_of_targets w h

theorem mixture_isPrior {targets : List (K × Target K n r)} (nonneg : ∀ f ∈ targets, 0 ≤ f.1)
    (one : ∑ f ∈ targets, f.1 = 1) (h : ∀ f ∈ targets, IsTarget f.2) : IsPrior (mixture targets) :=
  isPrior_of_targets nonneg one h

theorem onWords_isPrior {P : Word n r → K} (h : IsDist P) : IsPrior (onWords P) :=
  isPrior_of_targets (fun u _ => h.1 u) h.2 fun u _ => certain_isTarget u

theorem onWords_marginal (P : Word n r → K) (x d) : ∑ y, onWords P ((x, y) :: d) = onWords P d :=
  marginal_of_targets P (fun u _ => certain_isTarget u) x d

theorem dirichlet_isPrior {alpha : Fin r → K} (pos : ∀ y, 0 < alpha y) (some : Fin r)
    (shared : Bool) : IsPrior (dirichlet alpha shared : Prior K n r) := by
  have count_pos (d : Data n r) (x y) : 0 < pseudoCount alpha shared d x y := by
    have := sum_nonneg (l := d) (f := fun p => if shared ∨ p.1 = x then point p.2 y else (0 : K))
      fun p => by unfold point; grind
    have := pos y; unfold pseudoCount; grind
  have total_pos (d : Data n r) (x) : 0 < ∑ y, pseudoCount alpha shared d x y := by
    simpa using sum_lt (f := fun _ => 0) (fun y => le_of_lt (count_pos d x y)) some (count_pos ..)
  refine ⟨fun d => ?_, rfl, fun d e perm => ?_, fun x d => ?_⟩
  · induction d with
    | nil => exact zero_le_one
    | cons _ d ih => exact mul_nonneg (le_of_lt (div_pos (count_pos ..) (total_pos ..))) ih
  · induction perm with
    | nil => rfl
    | cons _ perm ih => simp only [dirichlet, pseudoCount, sum_perm perm, ih]
    | trans _ _ first second => exact first.trans second
    | swap a b d =>
      obtain ⟨x, y⟩ := a; obtain ⟨x', y'⟩ := b
      have one_more (x y x' z) : pseudoCount alpha shared ((x, y) :: d) x' z
          = pseudoCount alpha shared d x' z + (if shared ∨ x = x' then 1 else 0) * point y z := by
        simp only [pseudoCount, sum_cons]; clear count_pos total_pos; grind
      simp only [dirichlet, one_more, sum_add, ← mul_sum, (point_isDist _).2]
      clear one_more count_pos total_pos pos
      by_cases linked : shared ∨ x = x'
      · have same : pseudoCount alpha shared d x' = pseudoCount alpha shared d x := by
          funext z; rcases linked with h | h <;> simp [pseudoCount, h]
        rw [if_pos linked, if_pos (linked.imp_right Eq.symm), same]
        by_cases y = y' <;> simp [point, eq_comm, *]; grind
      · rw [if_neg linked, if_neg (by grind)]; simp; grind
  · simp only [dirichlet, ← sum_mul, ← sum_div, div_self (ne_of_gt (total_pos d x)), one_mul]

theorem IsPrior.evidence {P : Prior K n r} (h : IsPrior P) : IsEvidence P where
  nonneg := h.nonneg
  total q := (h.marginal q []).trans h.empty
  reorder test _ _ perm := h.reorder _ _ (perm.cons test)
  forget _ x _ := (sum_congr fun _ => h.reorder _ _ (.swap ..)).trans (h.marginal x _)

theorem withNoises_isEvidence {noise testNoise : Fin n → Fin r → Fin r → K}
    {targets : List (K × Target K n r)} (training : ∀ x z, IsDist (noise x z))
    (testing : ∀ x z, IsDist (testNoise x z)) (nonneg : ∀ f ∈ targets, 0 ≤ f.1)
    (one : ∑ f ∈ targets, f.1 = 1) (h : ∀ f ∈ targets, IsTarget f.2) :
    IsEvidence (withNoises noise testNoise targets) where
  nonneg
    | [] => zero_le_one
    | (q, y) :: _ => le_trans (by simp) <| sum_le_on (f := fun _ => 0) fun f mem =>
      mul_nonneg (mul_nonneg (nonneg f mem) ((noisy_isTarget testing (h f mem) q).1 y))
        (product_nonneg fun pair => (noisy_isTarget training (h f mem) pair.1).1 pair.2)
  total q := by
    simp only [withNoises, shows_nil, mul_one]; rw [sum_comm, ← one]
    exact sum_congr_on fun f mem => by
      rw [← mul_sum, (noisy_isTarget testing (h f mem) q).2, mul_one]
  reorder _ _ _ perm := sum_congr fun _ => by rw [shows, product_perm perm, shows]
  forget _ := marginal_of_targets _ fun f mem => noisy_isTarget training (h f mem)

/-! ## Summing over the labels first -/

/-- The sum of G over all ways to label these inputs. -/
def overLabels (G : Data n r → K) : List (Fin n) → K
  | [] => G []
  | x :: xs => overLabels (fun d => ∑ y, G ((x, y) :: d)) xs

theorem sum_by_inputs (weight : List (Fin n) → K) (G : Data n r → K) :
    ∑ d ∈ sequences _ m, weight (inputs d) * G d
      = ∑ xs ∈ sequences _ m, weight xs * overLabels G xs := by
  induction m generalizing weight G with
  | zero => simp [overLabels]
  | succ m ih =>
    simp only [sum_sequences, sum_all_pairs, inputs_cons, ← mul_sum, overLabels]
    rw [sum_comm, sum_comm (l := sequences _ m)]
    exact sum_congr fun x => ih (fun xs => weight (x :: xs)) _

/-- The labels sum out of an evidence. -/
theorem overLabels_evidence {E : Data n r → K} (h : ∀ x d, ∑ y, E ((x, y) :: d) = E d) (xs) :
    overLabels E xs = E [] := by
  induction xs with
  | nil => rfl
  | cons x xs ih => simpa only [overLabels, h] using ih

theorem sum_evidence {E : Data n r → K} (h : ∀ x d, ∑ y, E ((x, y) :: d) = E d)
    (weight : List (Fin n) → K) :
    ∑ d ∈ sequences _ m, weight (inputs d) * E d = sum (sequences _ m) weight * E [] := by
  simp only [sum_by_inputs, overLabels_evidence h, sum_mul]

theorem overLabels_le {G H : Data n r → K} (h : ∀ d, G d ≤ H d) (xs) :
    overLabels G xs ≤ overLabels H xs := by
  induction xs generalizing G H with
  | nil => exact h []
  | cons x xs ih => exact ih fun _ => sum_le fun _ => h _

theorem overLabels_perm {G : Data n r → K} (h : ∀ d e, List.Perm d e → G d = G e)
    {xs ys : List (Fin n)} (perm : xs.Perm ys) : overLabels G xs = overLabels G ys := by
  induction perm generalizing G with
  | nil => rfl
  | cons x _ ih => exact ih fun d e perm => sum_congr fun y => h _ _ (perm.cons _)
  | swap x x' xs =>
    simp only [overLabels]; congr 1; funext d; rw [sum_comm]
    exact sum_congr fun _ => sum_congr fun _ => h _ _ (.swap ..)
  | trans _ _ first second => exact (first h).trans (second h)

/-! ## Words -/

@[simp] theorem put_same (u : Word n r) (q y) : put u q y q = y := by simp [put]
@[simp] theorem put_put (u : Word n r) (q y z) : put (put u q y) q z = put u q z := by
  funext x; unfold put; grind
@[simp] theorem put_self (u : Word n r) (q) : put u q (u q) = u := by funext x; unfold put; grind
theorem put_other (u : Word n r) {q x} (y) (h : x ≠ q) : put u q y x = u x := by simp [put, h]

/-- The word u shows the labels of d. -/
abbrev Agrees (u : Word n r) (d : Data n r) : Prop := ∀ pair ∈ d, u pair.1 = pair.2

theorem shows_certain (u : Word n r) (d) :
    (shows (certain u) d : K) = if Agrees u d then 1 else 0 := by
  induction d with
  | nil => simp [Agrees]
  | cons pair d ih => rw [shows_cons, ih]; simp only [certain, point, Agrees]; clear ih; grind

theorem onWords_eq (P : Word n r → K) (d) : onWords P d = ∑ u, if Agrees u d then P u else 0 :=
  sum_congr fun u => by rw [shows_certain]; split <;> simp

theorem onWords_point (f : Word n r) (d) : (onWords (point f) d : K) = shows (certain f) d :=
  sum_point f

theorem onWords_cons (P : Word n r → K) (q y d) :
    onWords P ((q, y) :: d) = ∑ u, if u q = y then P u * shows (certain u) d else 0 :=
  sum_congr fun u => by rw [shows_cons, certain, point]; grind

theorem shows_put {q} (unseen : q ∉ inputs d) (u : Word n r) (y) :
    (shows (certain (put u q y)) d : K) = shows (certain u) d := by
  induction d with
  | nil => rfl
  | cons pair d ih =>
    obtain ⟨x, z⟩ := pair
    rw [inputs_cons, List.mem_cons, not_or] at unseen
    rw [shows_cons, shows_cons, ih unseen.2, certain, put_other u y (Ne.symm unseen.1), certain]

/-- Pair each word that has y at q with the one that has z there. -/
theorem sum_put (q : Fin n) (y z : Fin r) (F : Word n r → K) :
    ∑ u, (if u q = y then F u else 0) = ∑ u, if u q = z then F (put u q y) else 0 := by
  have partner (u : Word n r) (y z) (c : K) :
      (if u q = y then c else 0) = ∑ v, if u q = y ∧ v = put u q z then c else 0 := by
    rw [sum_single (put u q z) (by simp +contextual)]; simp
  rw [sum_congr fun u => partner u y z _, sum_congr fun u => partner u z y _, sum_comm]
  refine sum_congr fun v => sum_congr fun u => ?_
  by_cases h : u q = y ∧ v = put u q z
  · obtain ⟨rfl, rfl⟩ := h; simp
  · rw [if_neg h, if_neg]; rintro ⟨rfl, rfl⟩; simp at h

/-- Without noise, a second label at a training input is impossible. -/
theorem onWords_conflict (P : Word n r → K) {x y z} (seen : (x, y) ∈ d) (ne : z ≠ y) :
    onWords P ((x, z) :: d) = 0 := by
  rw [onWords_eq]
  exact sum_eq_zero fun u _ => if_neg fun agrees =>
    ne ((agrees (x, z) (by simp)).symm.trans (agrees (x, y) (by simp [seen])))

theorem onWords_repeat (P : Word n r → K) {x y} (seen : (x, y) ∈ d) :
    onWords P ((x, y) :: d) = onWords P d := by
  rw [← onWords_marginal P x d, sum_single y fun z => onWords_conflict P seen]

end Ots
