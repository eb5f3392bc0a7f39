import Lean.Data.Json
import Ots.Definitions.Rules
/-! Runs the definitions on `Rat`, so that tests can hold them against the reference engine.

`lake env lean --run Evaluate.lean` reads one question a line, as JSON, and answers each on a line.
A fraction is a pair of integers. `tests/oracles/lean_questions.py` writes the questions. -/
open Lean Ots

abbrev Read := Except String

instance : FromJson Rat := ⟨fun json => Function.uncurry mkRat <$> fromJson? json⟩
instance : ToJson Rat := ⟨fun q => toJson (q.num, q.den)⟩

instance {n : Nat} : FromJson (Fin n) where
  fromJson? json := do
    let i : Nat ← fromJson? json
    if h : i < n then return ⟨i, h⟩ else throw s!"{i} is not below {n}"

instance {n : Nat} {α : Type} [FromJson α] : FromJson (Fin n → α) where
  fromJson? json := do
    let values : Array α ← fromJson? json
    if h : values.size = n then return fun i => values[i] else throw s!"expected {n} entries"

def Lean.Json.at {α : Type} [FromJson α] (json : Json) (key : String) : Read α :=
  json.getObjValAs? α key

def Lean.Json.has (json : Json) (key : String) : Bool := !(json.getObjValD key).isNull

/-- The function that a list of keys and values gives, and 0 elsewhere. -/
def lookup {α : Type} [DecidableEq α] (entries : List (α × Rat)) (a : α) : Rat :=
  (entries.lookup a).getD 0

variable {n r s : Nat}

def readWords (json : Json) : Read (Word n r → Rat) := lookup <$> json.at "words"

def readPrior (json : Json) : Read (Prior Rat n r) := do
  if json.has "alpha" then return dirichlet (← json.at "alpha") (← json.at "shared")
  if json.has "chord" then
    let (a, b, t, u, v) ← json.at (α := Fin r × Fin r × Rat × (Fin r → Rat) × (Fin r → Rat)) "chord"
    return chordPrior a b t u v
  if json.has "words" then return onWords (← readWords json)
  let targets : List (Rat × Target Rat n r) ← json.at "targets"
  if json.has "test_noise" then
    return withNoises (← json.at "noise") (← json.at "test_noise") targets
  if !json.has "noise" then return mixture targets
  let noise ← json.at "noise"
  return mixture (targets.map fun (weight, f) => (weight, noisy noise f))

def readTest : Json → Read (Test Rat n)
  | .str "ots" => pure .ots
  | .str "iid" => pure .iid
  | json => .fixed <$> fromJson? json

def readTies : Json → Read (Ties n s)
  | .str "split" => pure .split
  | .str "first" => pure .first
  | .str "last" => pure .last
  | json => .toward <$> fromJson? json

def readProblem (json : Json) : Read (Problem Rat n r s) :=
  return {
    sampling := ← json.at "sampling"
    prior := ← readPrior (← json.at "prior")
    truth := ← (← json.at (α := Option Json) "truth").mapM readPrior
    loss := ← json.at "loss"
    test := ← readTest (← json.at "test")
    size := if ← json.at (α := Bool) "distinct" then .distinct else .draws }

/-- Any learner at all, by its guesses on each training set. -/
def readGuesses (json : Json) : Read (Learner Rat n r s) := do
  let guesses : List (Data n r × (Fin n → Fin s → Rat)) ← json.at "guesses"
  return fun d => (guesses.lookup d).getD fun _ _ => 0

def readTable (json : Json) : Read (Table Rat Nat r) := do
  let rows : Array (Fin r → Rat) ← fromJson? json
  return ⟨List.range rows.size, fun row => rows.getD row fun _ => 0⟩

def answer (json : Json) : Read Json := do
  let (n, r, s, m) : Nat × Nat × Nat × Nat ← json.at "sizes"
  let problem (s : Nat) : Read (Problem Rat n r s) := readProblem json
  match ← json.at (α := String) "ask" with
  | "bayes" =>
    let M ← problem s
    return toJson (M.cost (M.bayes (← readTies (← json.at "ties"))) m)
  | "gibbs" => let M ← problem r; return toJson (M.cost M.gibbs m)
  | "always" => return toJson ((← problem s).cost (always (← json.at "word")) m)
  | "learner" => return toJson ((← problem s).cost (← readGuesses json) m)
  | "rule" =>
    let M ← problem s
    let guesses : List (List Rat × (Fin s → Rat)) ← json.at "guesses"
    return toJson (M.cost (M.follow fun p => (guesses.lookup (all.map p)).getD fun _ => 0) m)
  | "brier" => return toJson ((← problem s).scoreCost brier m)
  | "drop-last-pair" =>
    let M ← problem s
    return toJson do
      let (fine, coarse) := (← M.table (m + 1), ← M.table m)
      some (decide (fine.Refines coarse dropLastPair))
  | "refinement" =>
    let fine : Table Rat Nat r ← readTable (← json.at "fine")
    let coarse ← readTable (← json.at "coarse")
    let (image, L) : Array Nat × Loss Rat r r := (← json.at "map", ← json.at "loss")
    return toJson (decide (fine.Refines coarse (image[·]!)), fine.gibbsCost L, coarse.gibbsCost L)
  | "experiment" =>
    let (likelihood, test) := (lookup (← json.at "likelihood"), lookup (← json.at "test"))
    let h : Learner Rat n 2 2 ← readGuesses json
    let table := experiment (← readWords json) likelihood.curry test.curry m
    return toJson (table.cost zeroOne fun (d, q) => h d q)
  | "cube" =>
    let (P, g) : (Word n 2 → Rat) × Word n 2 := (← readWords json, ← json.at "word")
    let ideal := all.all fun u => all.all fun v => decide (Farther g u v → P u ≤ P v)
    return toJson (ideal, averageCost P m, targetCost P (← readTies (← json.at "ties")) g m)
  | other => throw s!"there is no question {other}"

partial def main : IO Unit := do
  let line ← (← IO.getStdin).getLine
  unless line.isEmpty do
    let out ← IO.getStdout
    out.putStrLn (← IO.ofExcept (Json.parse line >>= answer)).compress
    out.flush
    main
