import Audit
/-! `lake env lean Record.lean` prints, as JSON, each audited theorem with its statement. -/
open Lean Meta Ots

run_meta do
  let entries ← (← statements).mapM fun statement => do
    let printed ← lambdaTelescope (← getConstInfoDefn statement).value fun field claim => do
      ppExpr (← mkForallFVars field claim)
    return Json.mkObj [
      ("theorem", toJson (theoremOf statement)),
      ("statement", printed.pretty 96)]
  IO.println (toJson entries).compress
