import Lean

/-!
Writes, as JSON, what each theorem of a compiled module says and what it rests on.

The module is loaded as data. None of its code, notation or macros is run, so it has no say in the answer.
-/

open Lean

def dependencies : ConstantInfo → Array Name
  | .inductInfo info => info.type.getUsedConstants ++ info.ctors.toArray
  | info => info.type.getUsedConstants ++ ((info.value? (allowOpaque := true)).map (·.getUsedConstants)).getD #[]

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

structure Writing where
  numbers : Std.HashMap Expr Nat := {}
  text : String := ""
  /-- The repository's own definitions that were met. -/
  uses : Array Name := #[]

/-- Writes a term as numbered lines, each shared part once, without what a reformatting or a new proof changes. -/
partial def write (env : Environment) (isOwn : Name → Bool) (term : Expr) : StateM Writing Nat := do
  if let some number := (← get).numbers[term]? then return number
  let part := write env isOwn
  let line ← match term with
    | .mdata _ inner => return ← part inner
    | .app function argument => pure s!"app {← part function} {← part argument}"
    | .lam _ type body _ => pure s!"fun {← part type} {← part body}"
    | .forallE _ type body _ => pure s!"all {← part type} {← part body}"
    | .letE _ type value body _ => pure s!"let {← part type} {← part value} {← part body}"
    | .proj _ index inner => pure s!"proj {index} {← part inner}"
    | .const name levels => do
      match env.find? name with
      | some (.thmInfo _) => pure "proof"
      | info =>
        if isOwn name then
          -- The names of Lean's own helpers, such as `match_1`, depend on the rest of the file.
          if let (true, some (.defnInfo helper)) := (((privateToUserName? name).getD name).isInternalDetail, info) then
            return ← part helper.value
          let owner := match info with
            | some (.ctorInfo ctor) => ctor.induct
            | some (.recInfo recursor) => recursor.getMajorInduct
            | _ => name
          modify fun state => { state with uses := state.uses.push owner }
        pure s!"const {spelling name} {levels}"
    | other => pure (toString other)
  modifyGet fun { numbers, text, uses } =>
    (numbers.size, { numbers := numbers.insert term numbers.size, text := text ++ line ++ "\n", uses })

/-- What a statement or a definition means. -/
def meaning (env : Environment) (isOwn : Name → Bool) (info : ConstantInfo) : Writing :=
  let terms := match info with
    | .thmInfo _ => []
    | .inductInfo type => type.ctors.filterMap fun ctor => (env.find? ctor).map (·.type)
    | _ => (info.value? (allowOpaque := true)).toList
  ((info.type :: terms).mapM (write env isOwn) |>.run {}).2

/-- Whether it concludes `True`, also under another name. -/
partial def isTrue (env : Environment) (statement : Expr) : Bool :=
  let conclusion := statement.consumeMData.getForallBody.consumeMData.headBeta
  match conclusion.getAppFn.constName?.bind env.find? with
  | some (.defnInfo info) => isTrue env (info.value.beta conclusion.getAppArgs)
  | _ => conclusion.isConstOf ``True

def main (arguments : List String) : IO Unit := do
  let [subject, answer] := arguments | throw (.userError "expected a module and a file")
  let env ← importModules #[{ module := subject.toName }] {}
  let constant (name : Name) : IO ConstantInfo := do
    let some info := env.find? name | throw (.userError s!"unknown constant {name}")
    return info
  let some own := env.header.moduleData.back? | throw (.userError "the module was not loaded")
  let theorems ← own.constNames.filterM fun name => return (← constant name) matches .thmInfo _

  let (modules, toolchain) := (env.header.moduleNames, (← IO.FS.realPath (← getLibDir (← getBuildDir))).toString)
  let places ← modules.mapM fun module => do IO.FS.realPath (← findOLean module)
  let isLeans := places.map (·.toString.startsWith toolchain)
  let isPackages := places.map fun place => (place.components.dropWhile (· != ".lake")).contains "packages"
  let moduleOf (name : Name) := ((env.getModuleIdxFor? name).map (·.toNat)).getD 0
  let isOwn name := !isLeans[moduleOf name]! && !isPackages[moduleOf name]!

  -- One walk down from all the theorems, then one back up from each weak point, so shared lemmas are read once.
  let users ← IO.mkRef ({} : NameMap (List Name))
  let used ← reachable theorems fun name => do
    let needs := dependencies (← constant name)
    for need in needs do
      users.modify fun users => users.insert need (name :: (users.find? need).getD [])
    return needs
  let users ← users.get
  let restingOn (weak : Array Name) (spell : Name → String) : IO (NameMap (List String)) := do
    let mut found : NameMap (List String) := {}
    for name in weak do
      for user in ← reachable #[name] fun name => return ((users.find? name).getD []).toArray do
        found := found.insert user (spell name :: (found.find? user).getD [])
    return found
  -- With `prelude`, a file can give an axiom of its own a standard name.
  let spellAxiom name :=
    if isOwn name && [``propext, ``Classical.choice, ``Quot.sound, ``sorryAx].contains name then s!"{name} (redeclared)"
    else spelling name
  let axioms ← restingOn (← used.filterM fun name => return (← constant name) matches .axiomInfo _) spellAxiom
  let sorries ← restingOn ((users.find? ``sorryAx).getD []).eraseDups.toArray spelling
  let isReplaced name := !isLeans[moduleOf name]! && ((Compiler.getImplementedBy? env name).isSome || isExtern env name)
  let replaced ← restingOn (used.filter isReplaced) spelling

  let meanings ← IO.mkRef ({} : NameMap Writing)
  let report ← theorems.mapM fun name => do
    let needed ← reachable #[name] fun name => do
      let writing := ((← meanings.get).find? name).getD (meaning env isOwn (← constant name))
      meanings.modify (·.insert name writing)
      return writing.uses
    let list (all : NameMap (List String)) := toJson ((all.find? name).getD [])
    let type := (← constant name).type
    return Json.mkObj [
      ("name", spelling name), ("axioms", list axioms), ("sorries", list sorries), ("replaced", list replaced),
      ("definitions", toJson ((needed.filter (· != name)).map spelling)),
      ("is_true", isTrue env type), ("has_binders", type.isForall)]
  let meanings := (← meanings.get).toList.map fun (name, writing) => (spelling name, toJson writing.text)
  let ownModules := (used.filter isOwn).toList.map (modules[moduleOf ·]!) |>.eraseDups
  IO.FS.writeFile answer (Json.mkObj [
    ("theorems", Json.arr report), ("meanings", Json.mkObj meanings), ("modules", toJson (ownModules.map toString))
  ]).compress
