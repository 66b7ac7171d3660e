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

const questions = {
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
