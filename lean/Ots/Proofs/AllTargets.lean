import Ots.Proofs.Cube
import Ots.Proofs.NoFreeLunch
import Ots.Proofs.Witnesses
/-! The abstract's "if and only if", over all targets.

By no free lunch the costs of all functions have the same sum at every size, so if one falls,
another rises. An average that never falls is constant, and then Theorem 2 and Corollary 1 apply. -/
namespace Ots
open Problem
variable {K : Type} [OrderedField K] {n m : Nat} {P Q : Word n 2 → K}

/-- The cost of the learner h when the target is f, as a number. -/
def costOn (P : Word n 2 → K) (h : Learner K n 2 2) (m : Nat) (f : Word n 2) : K :=
  ((cube P).withTruth (onWords (point f))).total h m / sum all ((cube P).chance m)

/-- The cost is linear in the law Q of the target. -/
theorem cost_linear (dist : IsDist P) (law : IsDist Q) (room : m < n) (h) :
    ((cube P).withTruth (onWords Q)).cost h m = some (∑ f, Q f * costOn P h m f) := by
  have E : ((cube P).withTruth (onWords Q)).Even :=
    ⟨⟨uniform_isDist ⟨m, room⟩, (onWords_isPrior dist).evidence,
      (onWords_isPrior law).evidence, nofun⟩, rfl, rfl⟩
  let total (R : Word n 2 → K) :=
    (cube P).overRows m fun d q => meanRisk zeroOne (h d q) fun y => onWords R ((q, y) :: d)
  have mixed (d) : onWords Q d = ∑ f, Q f * onWords (point f) d := by
    simp only [onWords_point]; rfl
  have linear : total Q = ∑ f, Q f * total (point f) := by
    simp only [total, mixed, meanRisk_sum, meanRisk_smul, ← overRows_smul]
    simp only [overRows, mul_sum]
    exact (sum_congr fun _ => sum_comm _).trans (sum_comm _)
  rw [cost_of_pos (E.mass_pos room), mass_eq_chance E.nature]
  change some (total Q / sum all ((cube P).chance m))
    = some (∑ f, Q f * (total (point f) / sum all ((cube P).chance m)))
  rw [linear, sum_div]
  exact congrArg some (sum_congr fun f => by clear linear mixed; grind)

theorem targetCost_eq (dist : IsDist P) (room : m < n) (ties f) :
    targetCost P ties f m = some (costOn P ((cube P).bayes ties) m f) := by
  rw [targetCost, cost_linear dist (point_isDist f) room, sum_point]

theorem averageCost_eq (dist : IsDist P) (room : m < n) (ties) :
    averageCost P m = some (∑ f, P f * costOn P ((cube P).bayes ties) m f) := by
  have bayes (ties) := (cube P).bayes_isBayes ties (by decide)
  rw [averageCost, ((bayes_is_optimal K).1 n 2 2 (cube P) _ _ m (plain_valid dist _ (by omega)) rfl
    (bayes ties) fun d q => (bayes .split d q).1).2 (bayes .split)]
  exact cost_linear dist dist room _

/-- No free lunch. -/
theorem uniform_mean (dist : IsDist P) (room : m < n) {h} (learner : IsLearner h) :
    ∑ f, uniform f * costOn P h m f = 1 - 1 / (2 : Nat) := by
  have even : IsDist (uniform : Word n 2 → K) := uniform_isDist zeros
  rw [← nfl_over_priors K n 2 (cube P) h rfl rfl learner 1 (point 0) (fun _ => uniform)
    (point_isDist 0) (fun _ => even) (fun _ => sum_point 0) m _
    fun _ => cost_linear dist even room h, sum_point]

theorem rises_of_falls (dist : IsDist P) (ties) (falls : FallsAt (averageCost P) m) :
    ∃ f, RisesAt (targetCost P ties f) m := by
  obtain ⟨a, b, before, after, less⟩ := falls
  have room : m < n := room_of_cost rfl rfl before
  have next : m + 1 < n := room_of_cost rfl rfl after
  have learner : IsLearner ((cube P).bayes ties) :=
    fun d q => ((cube P).bayes_isBayes ties (by decide) d q).1
  let c := costOn P ((cube P).bayes ties)
  suffices ∃ f, c m f < c (m + 1) f from this.imp fun f rises =>
    ⟨_, _, targetCost_eq dist room ties f, targetCost_eq dist next ties f, rises⟩
  refine Classical.byContradiction fun never => ?_
  have le (f) : c (m + 1) f ≤ c m f := by have := not_exists.1 never f; clear never; grind
  have same (f) : c (m + 1) f = c m f := Classical.byContradiction fun ne => by
    have := sum_lt (fun f => mul_le (le_of_lt (uniform_pos f)) (le f)) f
      (mul_lt (uniform_pos f) (by have := le f; clear le never; grind))
    rw [uniform_mean dist room learner, uniform_mean dist next learner] at this
    exact ne_of_gt this rfl
  rw [averageCost_eq dist room ties] at before; rw [averageCost_eq dist next ties] at after
  cases before; cases after
  exact ne_of_gt less (sum_congr fun f => congrArg (P f * ·) (same f).symm)

/-- The Bayes curve never rises, so one that never falls is constant. -/
theorem constant_of_never_falls (dist : IsDist P) (pos : 0 < n)
    (never : ¬∃ m, FallsAt (averageCost P) m) : ConstantBelow (averageCost P) n := by
  obtain ⟨c, start⟩ : ∃ c, averageCost P 0 = some c := ⟨_, averageCost_eq dist pos .split⟩
  refine ⟨c, fun m room => ?_⟩
  induction m with
  | zero => exact start
  | succ m ih =>
    obtain ⟨a, after⟩ : ∃ a, averageCost P (m + 1) = some a := ⟨_, averageCost_eq dist room .split⟩
    have before := ih (by omega)
    have le : a ≤ c := (plain_even dist zeroOne pos).bayes_antitone rfl
      ((cube P).bayes_isBayes .split (by decide)) (Nat.le_succ m) room before after
    have ge : ¬a < c := fun less => never ⟨m, c, a, before, after, less⟩
    rw [after]; clear never ih; grind

theorem abstract_all_targets (K : Type) [OrderedField K] : Statement.abstract_all_targets K := by
  refine fun n P dist => ⟨fun ties m => rises_of_falls dist ties, fun g center => ⟨?_, ?_⟩⟩
  · rintro ⟨f, m, a, b, before, after, rises⟩
    have room : m + 1 < n := room_of_cost rfl rfl after
    refine Classical.byContradiction fun never => ?_
    have ideal := center <| (theorem_2 K n P _ (by omega) dist
      ((cube P).bayes_isBayes .split (by decide))).1 (constant_of_never_falls dist (by omega) never)
    rw [corollary_1 K n P g dist ideal f _ (by omega)] at before after
    cases before; cases after; exact ne_of_gt rises rfl
  · rintro ⟨m, falls⟩
    exact (rises_of_falls dist _ falls).imp fun f rises => ⟨m, rises⟩

end Ots
