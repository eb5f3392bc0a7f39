import Ots.Definitions.Settings
/-! # Rules, prices and scores

A *rule* is a learner that reads the data only through the predictive distribution p of the test
label. If the prior is true, what a rule expects to pay is a function of p: its *price*. -/
namespace Ots
variable {K ι : Type} [OrderedField K] {n r s : Nat}

/-- `rule p g` is the chance of guessing g, when the predictive distribution is p. -/
abbrev Rule (K : Type) (r s : Nat) := (Fin r → K) → Fin s → K

/-- A function of a distribution of labels. Its values off the simplex are never used. -/
abbrev Price (K : Type) (r : Nat) := (Fin r → K) → K

/-- The expected loss of a rule that is given p, against a label that is drawn from p. -/
def priceOf (L : Loss K s r) (rule : Rule K r s) : Price K r := fun p => meanRisk L (rule p) p

/-- The point t u + (1 − t) v. -/
def blend (t : K) (u v : ι → K) : ι → K := fun i => t * u i + (1 - t) * v i

def IsConvexSet (S : (ι → K) → Prop) : Prop := ∀ t u v, 0 < t → t < 1 → S u → S v → S (blend t u v)

/-- On the simplex, no chord of φ lies above φ. -/
def IsConcave (φ : Price K r) : Prop :=
  ∀ t u v, 0 < t → t < 1 → IsDist u → IsDist v → t * φ u + (1 - t) * φ v ≤ φ (blend t u v)

/-- `score f y` is paid for the forecast f when the label is y. -/
abbrev Score (K : Type) (r : Nat) := (Fin r → K) → Fin r → K

/-- Against labels drawn from p, no forecast is better than p. Only forecasts that allow each label
of p are compared, so the score of a label that was ruled out is never used. -/
def IsProper (score : Score K r) : Prop :=
  ∀ p f, IsDist p → IsDist f → (∀ y, f y = 0 → p y = 0) →
    ∑ y, p y * score p y ≤ ∑ y, p y * score f y

def brier : Score K r := fun f y => ∑ z, (f z - point y z) ^ 2

namespace Problem
variable (M : Problem K n r s)

/-- P(y | d, q) under the prior; uniform if the prior rules d out. -/
def predictive (d : Data n r) (q : Fin n) : Fin r → K := gibbsGuess (M.believed d q)

/-- The learner that follows a rule. -/
def follow (rule : Rule K r s) : Learner K n r s := fun d q => rule (M.predictive d q)

/-- Wherever the prior allows the data, h expects to pay φ of the predictive distribution. -/
def HasPrice (h : Learner K n r s) (φ : Price K r) : Prop :=
  ∀ d q, ∑ y, M.believed d q y ≠ 0 →
    meanRisk M.loss (h d q) (M.predictive d q) = φ (M.predictive d q)

/-- The expected score of the predictive distribution, given that a test point exists. -/
def scoreCost (score : Score K r) (m : Nat) : Option K :=
  (M.table m).map fun P => ∑ row ∈ P.rows, ∑ y, P.cell row y * score (M.predictive row.1 row.2) y

/-- The designs under which data never hurts Bayes: independent draws with an iid or a fixed test,
and uniform sampling with a test point off the training set. -/
def MonotoneDesign : Prop :=
  (M.test ≠ .ots ∧ M.size = .draws) ∨ (M.test = .ots ∧ M.sampling = uniform)

end Problem

/-- If a curve is defined at a size, it is defined at each smaller size, and is no lower there. -/
def NeverRises (curve : Nat → Option K) : Prop :=
  ∀ j k b, j ≤ k → curve k = some b → ∃ a, curve j = some a ∧ b ≤ a

/-- The target is always a, with the chance t, or else always b. Training labels have no noise. The
test label is drawn from u if the target is a, and from v if not. -/
def chordPrior (a b : Fin r) (t : K) (u v : Fin r → K) : Prior K n r :=
  withNoises (fun _ => point) (fun _ z => if z = a then u else v)
    [(t, certain fun _ => a), (1 - t, certain fun _ => b)]

end Ots
