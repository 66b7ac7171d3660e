// node compiler.cjs TYPESCRIPT QUESTION FILE... prints one answer for each file, as a JSON array.
const path = require("node:path");

const [library, question, ...files] = process.argv.slice(2);
const ts = require(library);

function compile(rootNames, options) {
  // `*` takes in every installed @types package, which was the default up to TypeScript 5.
  return ts.createProgram(rootNames, { types: ["*"], strict: true, ...options });
}

function exportsOf(checker, symbol) {
  return checker.getExportsOfModule(symbol).map((each) => ({
    name: each.name,
    symbol: each.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(each) : each,
  }));
}

const hasFlag = (type, flags) => (type.flags & flags) !== 0;
const membersOf = (type) => (type.isUnion() ? type.types : [type]);

// The types of JSON value that a type takes, or null if it takes any or is no JSON.
function kindsOf(checker, type) {
  const { TypeFlags: flags } = ts;
  if (type.isIntersection()) {
    const parts = type.types.map((part) => kindsOf(checker, part));
    return parts.find((kinds) => kinds && !kinds.includes("object")) ?? ["object"];
  }
  if (type.isUnion()) {
    const parts = type.types.map((part) => kindsOf(checker, part));
    return parts.includes(null) ? null : [...new Set(parts.flat())].sort();
  }
  if (hasFlag(type, flags.Undefined | flags.Void | flags.Never)) return [];
  if (hasFlag(type, flags.Null)) return ["null"];
  if (hasFlag(type, flags.StringLike)) return ["string"];
  if (hasFlag(type, flags.NumberLike)) return ["number"];
  if (hasFlag(type, flags.BooleanLike)) return ["boolean"];
  if (hasFlag(type, flags.NonPrimitive)) return ["array", "object"];
  if (!hasFlag(type, flags.Object) || type.getCallSignatures().length > 0) return null;
  if (checker.isArrayLikeType(type)) return ["array"];
  if (["Date", "URL"].includes(type.symbol?.name) && type.getProperty("toJSON")) return ["string"];
  const isEmpty = type.getProperties().length + checker.getIndexInfosOfType(type).length === 0;
  return isEmpty || type.symbol?.name === "Object" ? null : ["object"];
}

function fieldsOf(checker, type) {
  const fields = {};
  for (const field of checker.getPropertiesOfType(type)) {
    const declared = field.declarations?.[0];
    const isHidden =
      declared && ts.isClassLike(declared.parent) &&
      (!hasFlag(field, ts.SymbolFlags.Property) ||
        ts.getCombinedModifierFlags(declared) & ts.ModifierFlags.NonPublicAccessibilityModifier);
    if (isHidden || /^__[@#]/.test(field.escapedName)) continue;
    const value = checker.getTypeOfSymbol(field);
    const mayBeUndefined = (each) => hasFlag(each, ts.TypeFlags.Undefined | ts.TypeFlags.Void);
    const optional = hasFlag(field, ts.SymbolFlags.Optional) || membersOf(value).some(mayBeUndefined);
    fields[field.name] = { optional, kinds: kindsOf(checker, value) };
  }
  return fields;
}

const questions = {
  // Each exported type that is not generic, with the fields of each object that it can be.
  objects(file) {
    const program = compile([file], { types: [], skipLibCheck: true, module: ts.ModuleKind.ESNext });
    const checker = program.getTypeChecker();
    const found = [];
    const owners = new Set([checker.getSymbolAtLocation(program.getSourceFile(file))]);
    for (const owner of owners) {
      for (const { symbol } of exportsOf(checker, owner)) {
        if (hasFlag(symbol, ts.SymbolFlags.Module)) owners.add(symbol);
        const declared = symbol.declarations?.find(
          (each) => ts.isInterfaceDeclaration(each) || ts.isTypeAliasDeclaration(each),
        );
        if (!declared || declared.typeParameters || hasFlag(symbol, ts.SymbolFlags.Class)) continue;
        const objects = membersOf(checker.getDeclaredTypeOfSymbol(symbol))
          .filter((each) => kindsOf(checker, each)?.join() === "object")
          .map((each) => fieldsOf(checker, each))
          .filter((fields) => Object.keys(fields).length > 0);
        const source = declared.getSourceFile();
        const { line } = source.getLineAndCharacterOfPosition(declared.name.getStart());
        const name = declared.name.text;
        if (objects.length > 0) found.push({ name, file: source.fileName, line: line + 1, objects });
      }
    }
    return found;
  },

  // The files that declare the type of `A["p"]`, under the nearest tsconfig.json.
  homes(file) {
    process.chdir(path.dirname(file));
    const config = ts.findConfigFile(path.dirname(file), ts.sys.fileExists);
    const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic: console.error };
    const project = config && ts.getParsedCommandLineOfConfigFile(config, {}, host);
    const typeRoots = config ? undefined : [path.join(path.dirname(file), "node_modules/@types")];
    const options = { noLib: true, typeRoots, ...project?.options };
    const program = compile([file, ...(project?.fileNames ?? [])], options);
    const checker = program.getTypeChecker();
    const module = checker.getSymbolAtLocation(program.getSourceFile(file));
    const { symbol } = exportsOf(checker, module).find(({ name }) => name === "A");
    const field = checker.getDeclaredTypeOfSymbol(symbol).getProperty("p");
    const declarations = checker.getTypeOfSymbol(field).symbol?.declarations ?? [];
    return declarations.map((each) => each.getSourceFile().fileName);
  },
};

console.log(JSON.stringify(files.map(questions[question])));
