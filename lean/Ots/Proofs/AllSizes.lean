import Ots.Proofs.Refinement
/-! Under uniform sampling the curves off the training set never rise, for every number of draws.

Past n − 1 draws there is no refinement, so this is not the paper's proof. `future m xs` is the
unnormalised cost after m more draws from `xs`. Split it by the *first* of those draws. With k
inputs seen, the repeats give at most k times `future`, and the new inputs at most `rate − k` times.
So one more draw multiplies the cost by at most `rate`, and it multiplies the mass by just that. -/
namespace Ots
variable {K : Type} [OrderedField K] {n r s : Nat}

/-! ## The rate -/

/-- Z(m + 1)/Z(m), where Z(m) counts the ways for m draws to miss one of u + 1 unseen inputs. -/
def rate (n : K) : Nat → Nat → K
  | _, 0 => n - 1
  | 0, _ + 1 => n
  | m + 1, u + 1 =>
    (n - (u + 2)) + (rate n m (u + 1) - (n - (u + 2))) * rate n m u / rate n m (u + 1)

@[simp] theorem rate_zero (n : K) (m) : rate n m 0 = n - 1 := by cases m <;> rfl

/-- The recursion for the rate takes a weighted mean of a and b. -/
theorem between {k a b : K} (hk : 0 ≤ k) (ha : k < a) (hab : a ≤ b) :
    a ≤ k + (b - k) * a / b ∧ k + (b - k) * a / b ≤ b := by
  have pos : 0 < b := by grind
  have lower := mul_nonneg hk (show 0 ≤ b - a by grind)
  have upper := mul_nonneg (show 0 ≤ b - k by grind) (show 0 ≤ b - a by grind)
  have cleared := mul_div_cancel (ne_of_gt pos) ((b - k) * a)
  generalize (b - k) * a / b = c at cleared
  constructor <;> apply le_of_mul_le pos <;> grind

/-- The rates interlace, so they grow with the number of unseen inputs. -/
theorem rate_mono (m u) (room : u + 1 < n) :
    (n : K) - 1 ≤ rate (n : K) m u ∧ rate (n : K) m u ≤ rate (n : K) m (u + 1) := by
  induction m generalizing u with
  | zero => cases u <;> simp [rate] <;> grind
  | succ m ih =>
    have mean u (room : u + 1 < n) : rate (n : K) m u ≤ rate (n : K) (m + 1) (u + 1) ∧
        rate (n : K) (m + 1) (u + 1) ≤ rate (n : K) m (u + 1) := by
      have := cast_add_two_le (K := K) room; have := cast_nonneg (K := K) u
      obtain ⟨least, grows⟩ := ih u room
      clear ih; rw [rate]; exact between (by grind) (by grind) grows
    cases u with
    | zero => simpa using (mean 0 room).1
    | succ u =>
      exact ⟨le_trans (ih u (by omega)).1 (mean u (by omega)).1,
        le_trans (mean u (by omega)).2 (mean (u + 1) room).1⟩

/-! ## The cost after more draws -/

/-- A cost for training inputs and a test point that ignores order, and that no draw raises. -/
structure Helps (F : List (Fin n) → Fin n → K) : Prop where
  perm : ∀ {xs ys}, List.Perm xs ys → F xs = F ys
  draw : ∀ x xs q, F (x :: xs) q ≤ F xs q

def future (F : List (Fin n) → Fin n → K) : Nat → List (Fin n) → K
  | 0, xs => (∑ q, fresh K xs q * F xs q) / unseen K xs
  | m + 1, xs => ∑ x, future F m (x :: xs)

/-- The part of `future (m + 1)` in which the first draw is a repeat. -/
def viaOld (F : List (Fin n) → Fin n → K) (m : Nat) (xs : List (Fin n)) : K :=
  ∑ x, (1 - fresh K xs x) * future F m (x :: xs)

/-- The part in which it is new. -/
def viaNew (F : List (Fin n) → Fin n → K) (m : Nat) (xs : List (Fin n)) : K :=
  ∑ x, fresh K xs x * future F m (x :: xs)

variable {F : List (Fin n) → Fin n → K} {xs : List (Fin n)} {f g : Fin n → K}

theorem sum_old_le (h : ∀ x ∈ xs, f x ≤ g x) :
    ∑ x, (1 - fresh K xs x) * f x ≤ ∑ x, (1 - fresh K xs x) * g x :=
  sum_le fun x => by unfold fresh; split <;> simp [*]

theorem sum_new_le (h : ∀ x ∉ xs, f x ≤ g x) :
    ∑ x, fresh K xs x * f x ≤ ∑ x, fresh K xs x * g x :=
  sum_le fun x => by unfold fresh; split <;> simp [*]

theorem mul_weighted (c : K) (w f : Fin n → K) : c * ∑ x, w x * f x = ∑ x, w x * (c * f x) := by
  rw [mul_sum]; exact sum_congr fun _ => by grind

theorem future_succ (m xs) : future F (m + 1) xs = viaOld F m xs + viaNew F m xs := by
  rw [viaOld, viaNew, ← sum_add]; exact sum_congr fun x => by grind

theorem future_perm (H : Helps F) (m) {xs ys} (h : List.Perm xs ys) :
    future F m xs = future F m ys := by
  induction m generalizing xs ys with
  | zero => simp only [future, unseen, fresh_perm h, H.perm h]
  | succ m ih => exact sum_congr fun _ => ih (h.cons _)

theorem future_all_seen (m) (h : unseen K xs = 0) : future F m xs = 0 := by
  induction m generalizing xs with
  | zero => simp [future, h]
  | succ m ih => exact sum_eq_zero fun x _ => ih ((unseen_old (mem_of_unseen_zero h x)).trans h)

theorem future_zero_le (H : Helps F) (x xs) :
    future F 0 (x :: xs) ≤ (∑ q, fresh K (x :: xs) q * F xs q) / unseen K (x :: xs) :=
  div_le (unseen_nonneg _) (sum_new_le fun q _ => H.draw x xs q)

/-- A repeat never hurts. -/
theorem repeat_le (H : Helps F) (m) {x} (old : x ∈ xs) : future F m (x :: xs) ≤ future F m xs := by
  induction m generalizing xs with
  | zero => simpa only [fresh_repeat old, unseen_old old, future] using future_zero_le H x xs
  | succ m ih => exact sum_le fun x' => future_perm H m (.swap ..) ▸ ih (by simp [old])

theorem viaOld_le (H : Helps F) (m xs) : viaOld F m xs ≤ (n - unseen K xs) * future F m xs := by
  rw [← sum_old, sum_mul]; exact sum_old_le fun _ => repeat_le H m

/-- A new input that is the last leaves no test point. -/
theorem viaNew_last (m) (last : unseen K xs = 1) : viaNew F m xs ≤ 0 :=
  le_trans (sum_new_le (g := fun _ => 0) fun x new =>
    le_of_eq (future_all_seen m (by rw [unseen_new new, last, sub_self]))) (by simp)

/-- With no later draws, this is Lemma 2's counting step. -/
theorem viaNew_zero (H : Helps F) (room : 1 < unseen K xs) :
    viaNew F 0 xs ≤ unseen K xs * future F 0 xs := by
  refine le_trans (sum_new_le fun x _ => future_zero_le H x xs) (le_of_eq ?_)
  rw [future, mul_div_cancel (by grind)]
  simp only [sum_div, mul_sum]; rw [sum_comm]
  refine sum_congr fun q => ?_
  rw [← sum_new_tests room q, sum_mul]; exact sum_congr fun _ => by grind

/-- Forget the second draw. -/
theorem forget_second (H : Helps F) {m} {a : K}
    (fewer : ∀ x ∉ xs,
      viaNew F m (x :: xs) ≤ (a - (n - (unseen K xs - 1))) * future F m (x :: xs)) :
    viaNew F (m + 1) xs ≤ a * viaNew F m xs := by
  rw [viaNew, viaNew, mul_weighted]
  refine sum_new_le fun x new => ?_
  have old := viaOld_le H m (x :: xs); have := fewer x new
  rw [unseen_new new] at old
  rw [future_succ]; clear fewer; grind

/-- Forget the first draw instead, when the second is one of `xs`. -/
theorem forget_first (H : Helps F) {m} {a b : K}
    (fewer : ∀ x ∉ xs, viaNew F m (x :: xs) ≤ (a - 1) * future F m (x :: xs))
    (same : ∀ x ∈ xs, viaNew F m (x :: xs) ≤ b * future F m (x :: xs)) :
    viaNew F (m + 1) xs ≤ b * viaOld F m xs + a * viaNew F m xs := by
  let second (x) := ∑ x', (1 - fresh K xs x') * future F m (x' :: x :: xs)
  have each (x) (new : x ∉ xs) :
      future F (m + 1) (x :: xs) ≤ second x + a * future F m (x :: xs) := by
    have old : viaOld F m (x :: xs) = second x + future F m (x :: x :: xs) := by
      rw [← sum_ite (f := fun x' => future F m (x' :: x :: xs)) x, ← sum_add]
      exact sum_congr fun x' => by unfold fresh; clear fewer same; grind
    have := fewer x new; have := repeat_le H m (List.mem_cons_self (a := x) (l := xs))
    rw [future_succ, old]; clear fewer same old; grind
  have swapped : ∑ x, fresh K xs x * second x ≤ b * viaOld F m xs := by
    rw [viaOld, mul_weighted]
    refine le_trans (le_of_eq ?_) (sum_old_le fun x old => by
      simpa only [viaNew, fresh_repeat old] using same x old :
        ∑ x', (1 - fresh K xs x') * ∑ x, fresh K xs x * future F m (x :: x' :: xs) ≤ _)
    simp only [second, mul_sum]; rw [sum_comm]
    exact sum_congr fun x' => sum_congr fun x => by
      rw [future_perm H m (.swap x x' xs), ← mul_assoc, ← mul_assoc, mul_comm (fresh K xs x)]
  have summed : viaNew F (m + 1) xs ≤ ∑ x, fresh K xs x * second x + a * viaNew F m xs := by
    rw [viaNew.eq_def F m, mul_weighted, ← sum_add]
    exact le_trans (sum_new_le each) (le_of_eq (sum_congr fun _ => by clear each fewer same; grind))
  clear each fewer same; grind

/-- Mix the two bounds, with the weight a/b on the second. -/
theorem mix {X old new k a b : K} (ha : 0 < a) (hab : a ≤ b) (second : X ≤ a * new)
    (first : X ≤ (b - k) * old + (a - k) * new) : X ≤ (b - k) * a / b * (old + new) := by
  have pos : 0 < b := by grind
  have second := mul_le (show 0 ≤ b - a by grind) second
  have first := mul_le (le_of_lt ha) first
  refine le_of_mul_le pos ?_
  rw [← mul_assoc, mul_div_cancel (ne_of_gt pos)]; grind

/-- A new input never hurts on average, although it makes a test point less likely. -/
theorem viaNew_le (H : Helps F) (m) (u : Nat) (left : unseen K xs = u + 1) (room : u < n) :
    viaNew F m xs ≤ (rate (n : K) m u - (n - (u + 1))) * future F m xs := by
  induction m generalizing xs u with
  | zero =>
    rcases u with _ | u
    · simpa using viaNew_last 0 (by simpa using left)
    · have := cast_nonneg (K := K) u
      rw [cast_succ] at left
      refine le_trans (viaNew_zero H (by grind)) (le_of_eq ?_)
      rw [rate, left, cast_succ]; grind
  | succ m ih =>
    rcases u with _ | u
    · simpa using viaNew_last (m + 1) (by simpa using left)
    have fewer (x) (new : x ∉ xs) := ih (xs := x :: xs) u
      (by rw [unseen_new new, left, cast_succ]; clear ih; grind) (by omega)
    have same (x) (old : x ∈ xs) := ih (u + 1) ((unseen_old old).trans left) room
    obtain ⟨least, grows⟩ := rate_mono (K := K) m u room
    have := cast_add_two_le (K := K) room; have := cast_nonneg (K := K) u
    rw [rate, future_succ]; rw [cast_succ] at left same ⊢; clear ih
    generalize rate (n : K) m u = a, rate (n : K) m (u + 1) = b at *
    have second := forget_second H (a := a) fun x new =>
      le_trans (fewer x new) (le_of_eq (by rw [left]; clear fewer same; grind))
    have first := forget_first H (a := a - (n - (u + 1 + 1))) (fun x new =>
      le_trans (fewer x new) (le_of_eq (by clear fewer same; grind))) same
    clear fewer same
    exact le_trans (mix (by grind) grows second first) (le_of_eq (by clear first second; grind))

theorem future_step (H : Helps F) (pos : 0 < n) (m) :
    future F (m + 1) [] ≤ rate (n : K) m (n - 1) * future F m [] := by
  have count : ((n - 1 : Nat) : K) + 1 = n := by rw [← cast_succ, Nat.sub_add_cancel pos]
  have old := viaOld_le H m []
  have new := viaNew_le H m (n - 1) (unseen_nil.trans count.symm) (by omega)
  rw [unseen_nil] at old; rw [count] at new; rw [future_succ]; clear count; grind

theorem sum_future (m k) : sum (sequences _ m) (future F k) = future F (k + m) [] := by
  induction m generalizing k with
  | zero => simp
  | succ m ih => rw [sum_sequences, ← Nat.add_assoc, Nat.add_right_comm]; exact ih (k + 1)

/-! ## Back to the curves -/

namespace Problem
variable {M : Problem K n r s} {price : (Fin r → K) → K}

/-- What a price sums to, over the labels of these training inputs. -/
def priced (M : Problem K n r s) (price : (Fin r → K) → K) (xs : List (Fin n)) (q : Fin n) : K :=
  overLabels (fun d => price (M.labels d q)) xs

theorem priced_helps (V : M.Valid) (concave : Concave price) : Helps (M.priced price) where
  perm h := funext fun q => overLabels_perm (G := fun d => price (M.labels d q))
    (fun _ _ perm => congrArg price (funext fun _ => V.nature.reorder _ _ _ perm)) h
  draw x xs q := overLabels_le (fun d => le_trans
    (concave.merge all _ fun _ _ => labels_nonneg V ..)
    (le_of_eq (congrArg price (funext fun y => V.nature.forget (q, y) x d)))) xs

theorem Even.drawn_draws (E : M.Even) (size : M.size = .draws) (xs) :
    M.drawn xs = (1 / n) ^ xs.length := by
  rw [Problem.drawn_draws size]
  induction xs with
  | nil => simp
  | cons x xs ih => rw [product_cons, ih, E.sampling_eq, List.length_cons, pow_succ, mul_comm]

theorem Even.overRows_eq_future (E : M.Even) (size : M.size = .draws) (price) (m) :
    M.overRows m (fun d q => price (M.labels d q))
      = (1 / n) ^ m * future (M.priced price) m [] := by
  rw [overRows, sum_congr fun q => sum_by_inputs (fun xs => M.reach xs q) _, sum_comm,
    ← Nat.zero_add m, ← sum_future, Nat.zero_add, mul_sum]
  refine sum_congr_on fun xs mem => ?_
  simp only [future, sum_div, mul_sum, reach, E.drawn_draws size, mem_sequences.1 mem, E.asked]
  exact sum_congr fun q => by unfold priced; grind

theorem Even.price_step (E : M.Even) (size : M.size = .draws) (concave : Concave price) (m) :
    M.overRows (m + 1) (fun d q => price (M.labels d q))
      ≤ 1 / n * rate (n : K) m (n - 1) * M.overRows m fun d q => price (M.labels d q) := by
  rw [E.overRows_eq_future size, E.overRows_eq_future size]
  refine le_trans (mul_le (le_of_lt (pow_pos E.share_pos _))
    (future_step (priced_helps E.toValid concave) (inputs_pos E.toValid) m)) (le_of_eq ?_)
  rw [pow_succ]; generalize (1 / n : K) ^ m = c; grind

/-- The weight of a row is a price, and so is its negative. So for the mass the bound is exact. -/
theorem Even.mass_step (E : M.Even) (size : M.size = .draws) (m) :
    M.mass (m + 1) = 1 / n * rate (n : K) m (n - 1) * M.mass m := by
  have linear (c : K) : Concave fun v : Fin r → K => c * ∑ y, v y :=
    ⟨fun a v _ => by rw [← mul_sum]; grind, fun l v _ => by rw [← mul_sum, sum_comm]; exact le_rfl⟩
  have upper := E.price_step size (linear 1) m; have lower := E.price_step size (linear (-1)) m
  simp only [overRows_smul, ← mass_eq] at upper lower
  generalize 1 / n * rate (n : K) m (n - 1) = c at upper lower ⊢; clear linear; grind

theorem Even.rate_pos (E : M.Even) (two : 2 ≤ n) (m) : 0 < 1 / n * rate (n : K) m (n - 1) := by
  have := rate_mono (K := K) (n := n) m (n - 2) (by omega)
  rw [show n - 2 + 1 = n - 1 by omega] at this
  have := cast_add_two_le (K := K) (k := 0) two
  exact mul_pos E.share_pos (by rw [cast_zero] at this; grind)

theorem Even.mass_draws_pos (E : M.Even) (size : M.size = .draws) (two : 2 ≤ n) (m) :
    0 < M.mass m := by
  induction m with
  | zero => exact E.mass_pos (by omega)
  | succ m ih => exact E.mass_step size m ▸ mul_pos (E.rate_pos two m) ih

theorem Even.price_le (E : M.Even) (two : 2 ≤ n) (concave : Concave price) {m}
    (room : M.size = .draws ∨ m + 1 < n) : DoesNotRiseAt (M.priceCurve price) m := by
  obtain size | room := room
  · have pos := E.mass_draws_pos size two
    have curve (m) := (priceCurve_eq E.toValid concave.smul m).trans (if_neg (ne_of_gt (pos m)))
    refine ⟨_, _, curve m, curve (m + 1), ?_⟩
    rw [← mul_div_mul (ne_of_gt (E.rate_pos two m)) (M.overRows m _), ← E.mass_step size]
    exact div_le (le_of_lt (pos _)) (E.price_step size concave m)
  · exact (E.refinesAt room).price_le E.toValid concave

theorem Even.doesNotRise (E : M.Even) (two : 2 ≤ n) {h} (concave : Concave price)
    (pays : M.Pays h price) {m} (room : M.size = .draws ∨ m + 1 < n) :
    DoesNotRiseAt (M.cost h) m :=
  pays.cost E.toValid concave.smul ▸ E.price_le two concave room

end Problem
open Problem

theorem bayes_monotone_ots (K : Type) [OrderedField K] : Statement.bayes_monotone_ots K :=
  fun _ _ _ _ _ V truth test sampling bayes two _ =>
    Even.doesNotRise ⟨V, test, sampling⟩ two (bayesPrice_concave _) (bayes.pays truth)

theorem gibbs_monotone_ots (K : Type) [OrderedField K] : Statement.gibbs_monotone_ots K :=
  fun _ _ _ V truth test sampling negative two _ =>
    Even.doesNotRise ⟨V, test, sampling⟩ two (gibbsPrice_concave negative) (gibbs_pays V truth)

end Ots
