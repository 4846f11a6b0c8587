import Lean

/-!
Writes, as JSON, the axioms that each theorem of a compiled module rests on.

The module is loaded as data. None of its code, notation or macros is run, so it has no say in the answer.
-/

open Lean

def dependencies : ConstantInfo → Array Name
  | .thmInfo info => info.type.getUsedConstants ++ info.value.getUsedConstants
  | .defnInfo info => info.type.getUsedConstants ++ info.value.getUsedConstants
  | .opaqueInfo info => info.type.getUsedConstants ++ info.value.getUsedConstants
  | .inductInfo info => info.type.getUsedConstants ++ info.ctors.toArray
  | info => info.type.getUsedConstants

/-- Everything that `next` leads to from `roots`, and the roots themselves. -/
def reachable (roots : Array Name) (next : Name → IO (Array Name)) : IO (Array Name) := do
  let mut seen : NameSet := {}
  let mut found := #[]
  let mut todo := roots.toList
  repeat
    let name :: rest := todo | break
    todo := rest
    unless seen.contains name do
      seen := seen.insert name
      found := found.push name
      todo := (← next name).toList ++ todo
  return found

def spelling (name : Name) : String :=
  toString ((privateToUserName? name).getD name)

def main (arguments : List String) : IO Unit := do
  let [folder, subject, answer] := arguments | throw (.userError "expected a folder, a module and a file")
  searchPathRef.modify (System.FilePath.mk folder :: ·)
  let env ← importModules #[{ module := subject.toName }] {}
  let constant (name : Name) : IO ConstantInfo := do
    let some info := env.find? name | throw (.userError s!"unknown constant {name}")
    return info
  let some own := env.header.moduleData.back? | throw (.userError "the module was not loaded")
  let theorems ← own.constNames.filterM fun name => return (← constant name) matches .thmInfo _

  -- One walk down from all the theorems, then one back up from each axiom, so shared lemmas are read once.
  let users ← IO.mkRef ({} : NameMap (List Name))
  let used ← reachable theorems fun name => do
    let needs := dependencies (← constant name)
    for need in needs do
      users.modify fun users => users.insert need (name :: (users.find? need).getD [])
    return needs
  let users ← users.get
  let mut axioms : NameMap (List String) := {}
  for name in used do
    if (← constant name) matches .axiomInfo _ then
      for user in ← reachable #[name] fun name => return ((users.find? name).getD []).toArray do
        axioms := axioms.insert user (spelling name :: (axioms.find? user).getD [])

  let report := theorems.map fun name =>
    Json.mkObj [("name", toJson (spelling name)), ("axioms", toJson ((axioms.find? name).getD []))]
  IO.FS.writeFile answer (Json.arr report).compress
