import Ots.Proofs.AllSizes
/-! Rules and scores.

A row is its weight times its predictive distribution. So a learner with the price φ costs the mean
of φ over the rows, with weights that do not depend on the learner. A convex set holds such means,
and Jensen's inequality is the case of the set below a concave φ. -/
namespace Ots
variable {K α ι : Type} [OrderedField K] {n r s m : Nat} {φ : Price K r} {t : K} {u v : Fin r → K}

/-! ## Convex sets -/

theorem eq_zero_of_sum_on {l : List α} {w : α → K} (h : ∀ a, 0 ≤ w a) (zero : sum l w = 0) {a}
    (mem : a ∈ l) : w a = 0 := le_antisymm (zero ▸ le_sum_on h mem) (h a)

/-- A convex set holds each weighted mean of its points. -/
theorem IsConvexSet.mean {S : (ι → K) → Prop} (convex : IsConvexSet S) {w : α → K} {x : α → ι → K}
    (nonneg : ∀ a, 0 ≤ w a) (inside : ∀ a, w a ≠ 0 → S (x a)) (l : List α) (some : sum l w ≠ 0) :
    S fun i => (∑ a ∈ l, w a * x a i) / sum l w := by
  induction l with
  | nil => exact absurd rfl some
  | cons a l ih =>
    simp only [sum_cons] at some ⊢
    by_cases first : w a = 0
    · simp only [first, zero_mul, zero_add] at some ⊢; exact ih some
    by_cases rest : sum l w = 0
    · have others (i) : ∑ a ∈ l, w a * x a i = 0 :=
        sum_eq_zero fun b mem => by rw [eq_zero_of_sum_on nonneg rest mem, zero_mul]
      have same (i) : w a * x a i / w a = x a i := by clear others ih inside; grind
      simpa only [others, rest, add_zero, same] using inside a first
    have pos : 0 < w a ∧ 0 < sum l w := by
      have := nonneg a; have := sum_nonneg (l := l) nonneg; clear ih inside nonneg; grind
    have total : 0 < w a + sum l w := by clear ih inside nonneg; grind
    refine cast (congrArg S (funext fun i => ?_)) <| convex (w a / (w a + sum l w)) _ _
      (div_pos pos.1 total) (div_self some ▸ div_lt total (by clear ih inside nonneg; grind))
      (inside a first) (ih rest)
    unfold blend; clear ih inside nonneg pos total; grind

theorem blend_isDist (h₀ : 0 ≤ t) (h₁ : t ≤ 1) (hu : IsDist u) (hv : IsDist v) :
    IsDist (blend t u v) := by
  refine ⟨fun y => ?_, by simp only [blend, sum_add, ← mul_sum, hu.2, hv.2]; grind⟩
  have := mul_nonneg h₀ (hu.1 y); have := mul_nonneg (show 0 ≤ 1 - t by grind) (hv.1 y)
  unfold blend; grind

/-! ## From a price of distributions to a price of rows -/

/-- A row's weight, times φ of its distribution. -/
def onRows (φ : Price K r) (v : Fin r → K) : K := sum all v * φ (gibbsGuess v)

theorem gibbsGuess_of_ne (h : sum all v ≠ 0) : gibbsGuess v = fun y => v y / sum all v := if_neg h

theorem gibbsGuess_isDist_of_ne (h : ∀ y, 0 ≤ v y) (ne : sum all v ≠ 0) : IsDist (gibbsGuess v) :=
  (exists_ne_zero ne).elim fun y _ => gibbsGuess_isDist h y

theorem onRows_homogeneous (φ : Price K r) : Homogeneous (onRows φ) := fun c v _ => by
  simp only [onRows, ← mul_sum]
  by_cases zero : c * sum all v = 0
  · rw [← mul_assoc, zero, zero_mul, zero_mul]
  have hc : c ≠ 0 := by grind
  rw [gibbsGuess_of_ne (by rwa [← mul_sum]), gibbsGuess_of_ne (v := v) (by grind)]
  simp only [← mul_sum, mul_div_mul hc, mul_assoc]

theorem IsDist.onRows (h : IsDist v) (φ : Price K r) : onRows φ v = φ v := by
  rw [Ots.onRows, gibbsGuess_of_ne (h.2 ▸ one_ne_zero), h.2]; simp

/-- Jensen's inequality: the pairs of a distribution p and a number below φ(p) are a convex set. -/
theorem IsConcave.onRows (concave : IsConcave φ) : Concave (onRows φ) where
  smul := onRows_homogeneous φ
  merge l v h := by
    have weight (a) : 0 ≤ sum all (v a) := sum_nonneg (h a)
    unfold Ots.onRows
    by_cases zero : ∑ a ∈ l, sum all (v a) = 0
    · rw [sum_comm fun y a => v a y, zero, zero_mul]
      exact le_of_eq (sum_eq_zero fun a mem => by rw [eq_zero_of_sum_on weight zero mem, zero_mul])
    have convex : IsConvexSet fun z : Option (Fin r) → K =>
        IsDist (fun y => z (some y)) ∧ z none ≤ φ fun y => z (some y) :=
      fun t x z h₀ h₁ hx hz => ⟨blend_isDist (le_of_lt h₀) (le_of_lt h₁) hx.1 hz.1, by
        refine le_trans ?_ (concave t _ _ h₀ h₁ hx.1 hz.1)
        have := mul_le (le_of_lt h₀) hx.2; have := mul_le (show 0 ≤ 1 - t by grind) hz.2
        unfold blend; grind⟩
    have below := (convex.mean (x := fun a i => i.elim (φ (gibbsGuess (v a))) (gibbsGuess (v a)))
      weight (fun a ne => ⟨gibbsGuess_isDist_of_ne (h a) ne, le_rfl⟩) l zero).2
    have row (a y) : sum all (v a) * gibbsGuess (v a) y = v a y :=
      congrFun (weight_mul_gibbsGuess (h a)) y
    simp only [Option.elim, row] at below
    rw [gibbsGuess_of_ne (by rwa [sum_comm]), sum_comm fun y a => v a y]
    exact le_trans (le_of_eq (mul_div_cancel zero _).symm) (mul_le (sum_nonneg weight) below)

namespace Problem
variable {M : Problem K n r s} {h : Learner K n r s}

theorem follow_hasPrice (M : Problem K n r s) (rule : Rule K r s) :
    M.HasPrice (M.follow rule) (priceOf M.loss rule) := fun _ _ _ => rfl

theorem HasPrice.cost (priced : M.HasPrice h φ) (V : M.Valid) (truth : M.truth = none) :
    M.cost h = M.priceCurve (onRows φ) := by
  refine Pays.cost (fun d q => ?_) V (onRows_homogeneous φ)
  have row := weight_mul_gibbsGuess (labels_nonneg V d q)
  rw [← congrArg (meanRisk M.loss (h d q)) row, meanRisk_smul, onRows, labels_eq_believed truth]
  by_cases zero : sum all (M.believed d q) = 0
  · simp [zero]
  · exact congrArg _ (priced d q zero)

/-- Off the training set, a test point after one more pair needs room for it. -/
theorem room_of_mass (V : M.Valid) (test : M.test = .ots) (defined : M.mass (m + 1) ≠ 0) :
    2 ≤ n ∧ (M.size = .draws ∨ m + 1 < n) := by
  rw [mass_eq_chance V.nature] at defined
  obtain ⟨q, _, asked⟩ := exists_ne_zero defined
  obtain ⟨xs, mem, reached⟩ := exists_ne_zero asked
  have new := unseen_of_reach test reached; have length := mem_sequences.1 mem
  constructor
  · obtain ⟨x, seen⟩ := List.exists_mem_of_length_eq_add_one length
    have : x ≠ q := fun same => new (same ▸ seen)
    omega
  · cases size : M.size
    · exact .inl rfl
    refine .inr (Nat.lt_of_not_le fun full => ?_)
    have left := unseen_nonneg (K := K) (q :: xs); have := cast_le (K := K) full
    rw [unseen_new new, unseen_nodup (nodup_of_reach size reached), length] at left; grind

theorem MonotoneDesign.step (design : M.MonotoneDesign) (V : M.Valid) {price}
    (concave : Concave price) (defined : M.mass (m + 1) ≠ 0) :
    DoesNotRiseAt (M.priceCurve price) m := by
  obtain ⟨test, size⟩ | ⟨test, sampling⟩ := design
  · cases kind : M.test with
    | ots => exact absurd kind test
    | iid => exact (refinesAt_fixed V size (asked_iid kind) V.sampling m).price_le V concave
    | fixed t =>
      exact (refinesAt_fixed V size (fun _ => funext fun _ => by simp [asked, kind])
        (V.test t kind) m).price_le V concave
  · obtain ⟨two, room⟩ := room_of_mass V test defined
    exact Even.price_le ⟨V, test, sampling⟩ two concave room

theorem MonotoneDesign.neverRises (design : M.MonotoneDesign) (V : M.Valid)
    (concave : IsConcave φ) : NeverRises (M.priceCurve (onRows φ)) := fun j k b le => by
  induction le generalizing b with
  | refl => exact fun cost => ⟨b, cost, le_rfl⟩
  | @step k _ ih =>
    intro cost
    obtain ⟨c, b', earlier, later, falls⟩ := design.step (m := k) V concave.onRows fun zero => by
      simp [priceCurve, table_eq, zero] at cost
    obtain rfl := Option.some.inj (later.symm.trans cost)
    exact (ih c earlier).imp fun a rest => ⟨rest.1, le_trans falls rest.2⟩

/-- If the price sums to c over the labels of any m inputs, the curve is c there. -/
theorem priceCurve_const (V : M.Valid) {price} (scales : Homogeneous price) {c b : K}
    (same : ∀ xs q, xs.length = m → M.priced price xs q = c)
    (cost : M.priceCurve price m = some b) : b = c := by
  have total : M.overRows m (fun d q => price (M.labels d q)) = M.mass m * c := by
    rw [mass_eq_chance V.nature, sum_mul]
    refine sum_congr fun q => (sum_by_inputs (fun xs => M.reach xs q) _).trans ?_
    rw [chance, sum_mul]
    exact sum_congr_on fun xs mem => congrArg _ (same xs q (mem_sequences.1 mem))
  rw [priceCurve_eq V scales, total] at cost
  split at cost <;> cases cost
  clear total same; grind

end Problem
open Problem

theorem rules_rows (K : Type) [OrderedField K] : Statement.rules_rows K := by
  refine ⟨fun _ _ _ => follow_hasPrice, fun n r s M b φ V bayes least d q allowed => ?_,
    fun n r s k M h φ S m c V truth some priced convex inside costs => ?_⟩
  · have nonneg (y) : 0 ≤ M.believed d q y := V.prior.nonneg _
    have best (g) (drawn : b d q g ≠ 0) : IsBest M.loss (M.predictive d q) g := fun other => by
      simp only [predictive, gibbsGuess_of_ne allowed, div_eq, risk_smul]
      exact mul_le (inv_nonneg (sum_nonneg nonneg)) ((bayes d q).2 g drawn other)
    obtain ⟨g, _, drawn⟩ := exists_ne_zero ((bayes d q).1.2 ▸ one_ne_zero)
    rw [IsBayesGuess.pays ⟨(bayes d q).1, best⟩, ← isBest_iff.1 (best g drawn)]
    exact (least _ g (gibbsGuess_isDist_of_ne nonneg allowed) (best g drawn)).symm
  · simp only [fun i => (priced i).cost V truth, priceCurve] at costs
    cases table : M.table m with
    | none => simpa [table] using costs ⟨0, some⟩
    | some P =>
      obtain ⟨valid, one⟩ := table_valid V table
      have mean := convex.mean (w := P.weight) (x := fun row i => φ i (gibbsGuess (P.cell row)))
        (fun row => sum_nonneg (valid.2 row))
        (fun row ne => inside _ (gibbsGuess_isDist_of_ne (valid.2 row) ne)) P.rows
        (fun zero => one_ne_zero (one.symm.trans zero))
      rw [table] at costs
      refine cast (congrArg S (funext fun i => ?_)) mean
      rw [show sum P.rows P.weight = 1 from one, div_one]; exact Option.some.inj (costs i)

theorem rules_concave (K : Type) [OrderedField K] : Statement.rules_concave K :=
  fun _ _ _ _ _ _ V truth design priced concave =>
    priced.cost V truth ▸ design.neverRises V concave

/-! ## The converse: one training pair tells which end of the chord holds -/

theorem chordPrior_isEvidence (a b : Fin r) (h₀ : 0 ≤ t) (h₁ : t ≤ 1) (hu : IsDist u)
    (hv : IsDist v) : IsEvidence (chordPrior a b t u v : Prior K n r) :=
  withNoises_isEvidence (fun _ => point_isDist) (fun _ _ => by split <;> assumption)
    (by simp; grind) (by simp; grind) (by simp [certain_isTarget])

theorem chordPrior_eq {a b : Fin r} (ne : a ≠ b) (q y) (d : Data n r) :
    chordPrior a b t u v ((q, y) :: d) = t * u y * shows (certain fun _ => a) d
      + (1 - t) * v y * shows (certain fun _ => b) d := by
  have row (noise) (f : Word n r) :
      noisy noise (certain f : Target K n r) = fun x => noise x (f x) :=
    funext fun x => funext fun _ => sum_point (f x)
  simp only [chordPrior, withNoises, sum_cons, sum_nil, add_zero, row, if_true, if_neg ne.symm]
  rfl

theorem chord_costs {M : Problem K n r s} {a b h} (V : M.Valid) (truth : M.truth = none)
    (prior : M.prior = chordPrior a b t u v) (ne : a ≠ b) (h₀ : 0 ≤ t) (h₁ : t ≤ 1) (hu : IsDist u)
    (hv : IsDist v) (priced : M.HasPrice h φ) :
    (∀ c, M.cost h 0 = some c → c = φ (blend t u v)) ∧
    ∀ c, M.cost h 1 = some c → c = t * φ u + (1 - t) * φ v := by
  have scales := onRows_homogeneous φ
  have row (d q) : M.labels d q = fun y => t * u y * shows (certain fun _ => a) d
      + (1 - t) * v y * shows (certain fun _ => b) d := funext fun y => by
    rw [labels_eq_believed truth, believed, prior, chordPrior_eq ne]
  rw [priced.cost V truth]
  refine ⟨fun c => priceCurve_const V scales fun xs q length => ?_,
    fun c => priceCurve_const V scales fun xs q length => ?_⟩
  · simp only [List.eq_nil_of_length_eq_zero length, Problem.priced, overLabels, row, shows_nil,
      mul_one]
    exact (blend_isDist h₀ h₁ hu hv).onRows φ
  · obtain ⟨x, rfl⟩ := List.length_eq_one_iff.1 length
    have each (z) : onRows φ (M.labels [(x, z)] q)
        = point a z * (t * φ u) + point b z * ((1 - t) * φ v) := by
      simp only [row, shows_cons, shows_nil, certain, point]
      by_cases first : z = a
      · simp [first, ne, scales t u h₀, hu.onRows]
      by_cases second : z = b
      · simp [second, ne.symm, scales (1 - t) v (by grind), hv.onRows]
      · simp [first, second, onRows]
    simp only [Problem.priced, overLabels, each, sum_add, sum_point]

/-- A design on which the chord can be tried, and no curve rises, makes the price concave. -/
theorem concave_of_neverRises {L : Loss K s r} {rule : Rule K r s} (two : 2 ≤ r) (test : Test K 2)
    (valid : ∀ t, test = .fixed t → IsDist t)
    (never : ∀ prior, let M : Problem K 2 r s :=
        { sampling := uniform, prior, loss := L, test, size := .draws }
      M.Valid → 0 < M.mass 1 ∧ NeverRises (M.cost (M.follow rule))) :
    IsConcave (priceOf L rule) := fun t u v h₀ h₁ hu hv => by
  let M : Problem K 2 r s := {
    sampling := uniform, prior := chordPrior ⟨0, by omega⟩ ⟨1, two⟩ t u v, loss := L, test,
    size := .draws }
  have prior : IsEvidence M.prior := chordPrior_isEvidence _ _ (le_of_lt h₀) (le_of_lt h₁) hu hv
  have V : M.Valid := ⟨uniform_isDist 0, prior, prior, valid⟩
  obtain ⟨pos, never⟩ := never M.prior V
  obtain ⟨first, second⟩ := chord_costs V rfl rfl (by simp) (le_of_lt h₀) (le_of_lt h₁) hu hv
    (M.follow_hasPrice rule)
  obtain ⟨c, cost, falls⟩ := never 0 1 _ (by decide) (cost_of_pos pos _)
  rwa [first c cost, second _ (cost_of_pos pos _)] at falls

theorem rules_concave_converse (K : Type) [OrderedField K] :
    Statement.rules_concave_converse K := by
  refine ⟨fun _ _ _ _ _ _ _ _ _ _ _ => chord_costs, fun r s L rule two => ⟨⟨?_, ?_⟩, ?_, ?_⟩⟩
  · rintro concave n M V truth rfl test size
    exact rules_concave K _ _ _ M _ _ V truth (.inl ⟨by simp [test], size⟩) (M.follow_hasPrice _)
      concave
  · exact fun never => concave_of_neverRises two .iid nofun fun _ V =>
      ⟨by rw [mass_fixed V rfl (asked_iid rfl) V.sampling]; grind, never _ _ V rfl rfl rfl rfl⟩
  · rintro concave n M V truth rfl test sampling
    exact rules_concave K _ _ _ M _ _ V truth (.inr ⟨test, sampling⟩) (M.follow_hasPrice _) concave
  · exact fun never => concave_of_neverRises two .ots nofun fun _ V =>
      ⟨Even.mass_pos ⟨V, rfl, rfl⟩ (by decide), never _ _ V rfl rfl rfl rfl⟩

/-! ## Proper scores -/

/-- The forecast that is best for a blend could have been made at each end. -/
theorem IsProper.concave {score : Score K r} (proper : IsProper score) :
    IsConcave fun p => ∑ y, p y * score p y := fun t u v h₀ h₁ hu hv => by
  have rest : 0 < 1 - t := by grind
  have dist := blend_isDist (le_of_lt h₀) (le_of_lt h₁) hu hv
  have allows (y) (zero : blend t u v y = 0) : u y = 0 ∧ v y = 0 := by
    have := mul_nonneg (le_of_lt h₀) (hu.1 y); have := mul_nonneg (le_of_lt rest) (hv.1 y)
    unfold blend at zero
    exact ⟨le_antisymm (le_of_mul_le h₀ (by grind)) (hu.1 y),
      le_antisymm (le_of_mul_le rest (by grind)) (hv.1 y)⟩
  have first := mul_le (le_of_lt h₀) (proper u _ hu dist fun y zero => (allows y zero).1)
  have second := mul_le (le_of_lt rest) (proper v _ hv dist fun y zero => (allows y zero).2)
  have split (f : Fin r → K) :
      ∑ y, blend t u v y * f y = t * (∑ y, u y * f y) + (1 - t) * ∑ y, v y * f y := by
    simp only [mul_sum, ← sum_add]; exact sum_congr fun _ => by unfold blend; grind
  simp only [split]; clear split allows; grind

theorem Problem.scoreCost_eq {M : Problem K n r s} (V : M.Valid) (truth : M.truth = none)
    (score : Score K r) :
    M.scoreCost score = M.priceCurve (onRows fun p => ∑ y, p y * score p y) := funext fun m => by
  have row (d q) : ∑ y, M.labels d q y * score (M.predictive d q) y
      = onRows (fun p => ∑ y, p y * score p y) (M.labels d q) := by
    rw [onRows, mul_sum, predictive, ← labels_eq_believed truth]
    exact sum_congr fun y => by
      rw [← mul_assoc, congrFun (weight_mul_gibbsGuess (labels_nonneg V d q)) y]
  rw [scoreCost, priceCurve_eq V (onRows_homogeneous _), table_eq]; split
  · rfl
  · simp only [Option.map_some, div_eq, sum_rows, cell_eq, mul_assoc, ← mul_sum, row]; rfl

/-- The Brier score loses the squared distance of the forecast from p. For the logarithm, this is
Gibbs's inequality. -/
theorem proper_scores_monotone (K : Type) [OrderedField K] :
    Statement.proper_scores_monotone K := by
  refine ⟨fun _ _ _ M score V truth design proper =>
    scoreCost_eq V truth score ▸ design.neverRises V proper.concave,
    fun r p f hp _ _ => ?_, fun r log c nonneg tangent p f hp hf allows => ?_⟩
  · have mean (a : K) (z) : ∑ y, p y * (a - point y z) ^ 2 = a ^ 2 - p z * (2 * a - 1) := by
      rw [← hp.mean (a ^ 2), ← sum_ite (f := fun y => p y * (2 * a - 1)) z, ← sum_sub]
      exact sum_congr fun y => by unfold point; grind
    simp only [brier, mul_sum]; rw [sum_comm, sum_comm fun y z => p y * (f z - point y z) ^ 2]
    refine sum_le fun z => ?_
    rw [mean, mean]; have := mul_self_nonneg (f z - p z); clear mean; grind
  · have each (y) : p y * -log (p y) ≤ p y * -log (f y) + c * (f y - p y) := by
      by_cases zero : p y = 0
      · simpa [zero] using mul_nonneg nonneg (hf.1 y)
      have ne := mt (allows y) zero; have h₀ := hp.1 y; have h₁ := hf.1 y
      have bound := mul_le h₀ (tangent (f y) (p y) (by clear tangent allows; grind)
        (by clear tangent allows; grind))
      rw [show p y * (c * (f y / p y - 1)) = c * (f y - p y) by clear tangent allows bound; grind]
        at bound
      clear tangent allows; grind
    simpa only [sum_add, ← mul_sum, sum_sub, hp.2, hf.2, sub_self, mul_zero, add_zero]
      using sum_le (l := all) each

end Ots
