"""Ways to lay out modules, each with the file in which the compiler finds `Part`.

`main.ts` has the `imports`, and uses `Part`. A file that is named with no content exports one.
"""

import json
from typing import NamedTuple

PART = "export interface Part { mm: 1 }"
GLOBAL_PART = "interface Part { mm: 1 }"
KIT = "node_modules/kit"


class Link(NamedTuple):
    target: str


class Layout(NamedTuple):
    imports: str
    winner: str
    files: dict
    main: str = "main.ts"

    def write(self, folder):
        use = f"{self.imports}\nexport interface A {{ p: Part }}"
        for name, content in {self.main: use, self.winner: None, **self.files}.items():
            path = folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, Link):
                path.symlink_to(folder / content.target, target_is_directory=True)
            else:
                path.write_text(json.dumps(content) if type(content) is dict else content or PART)
        return folder / self.main


def of(specifier):
    return f'import type {{ Part }} from "{specifier}";'


def options(**settings):
    return {"tsconfig.json": {"compilerOptions": settings}}


def parts(*names):
    return dict.fromkeys(names)


def kit(winner, manifest, more=None, imports=None):
    """An installed package that has the usual rivals for its entry point."""
    rivals = parts(*(f"{KIT}/{name}.d.ts" for name in ("index", "a", "b", "c")))
    files = {**rivals, f"{KIT}/package.json": manifest, **(more or {})}
    return Layout(imports or of("kit"), f"{KIT}/{winner}.d.ts", files)


BY_MODE = {"exports": {"require": "./a.js", "import": "./b.js"}}
NODE_TYPES = {
    "node_modules/@types/node/index.d.ts": '/// <reference path="crypto.d.ts" />',
    "node_modules/@types/node/crypto.d.ts": f"""declare module "crypto" {{ {GLOBAL_PART} }}
        declare module "node:crypto" {{ export * from "crypto" }}""",
}
NODE_CRYPTO = "node_modules/@types/node/crypto.d.ts"

LAYOUTS = {
    # Files
    "ts before tsx": Layout(of("./a"), "a.ts", parts("a.tsx", "a.d.ts")),
    "tsx before d.ts": Layout(of("./a"), "a.tsx", {"a.d.ts": None, **options(jsx="preserve")}),
    "tsx with markup": Layout(
        of("./a.js"),
        "a.tsx",
        {"a.tsx": f"const view = () => <p>it's</p>;\n{PART}", **options(jsx="preserve")},
    ),
    "file before folder": Layout(of("./a"), "a.d.ts", parts("a/index.ts")),
    "trailing slash": Layout(of("./a/"), "a/index.ts", parts("a.ts")),
    "parent folder": Layout(of(".."), "a/index.ts", parts("a.ts"), "a/b/main.ts"),
    "declarations of another kind of file": Layout(
        of("./a.css"), "a.d.css.ts", options(allowArbitraryExtensions=True)
    ),
    "moduleSuffixes": Layout(
        of("./a"), "a.ios.ts", {"a.ts": None, **options(moduleSuffixes=[".ios", ""])}
    ),
    "rootDirs": Layout(of("./a"), "gen/a.ts", options(rootDirs=["src", "gen"]), "src/main.ts"),
    # tsconfig.json
    "alias hides a package": Layout(
        of("kit"), "src/k.ts", {f"{KIT}/index.d.ts": None, **options(paths={"kit": ["./src/k"]})}
    ),
    "alias that leads nowhere": kit("index", {}, options(paths={"kit": ["./gone"]})),
    "longest alias, second choice": Layout(
        of("@/x/a"),
        "two/a.ts",
        {"x/a.ts": None, **options(paths={"@/*": ["./*"], "@/x/*": ["./one/*", "./two/*"]})},
    ),
    "alias to a declaration file": Layout(
        of("k"), "k.d.ts", {"k.ts": None, **options(paths={"k": ["./k.d.ts"]})}
    ),
    "baseUrl": Layout(
        of("kit"), "src/kit.ts", {f"{KIT}/index.d.ts": None, **options(baseUrl="src")}
    ),
    "comments and trailing commas": Layout(
        of("@/a"),
        "src/a.ts",
        {
            "tsconfig.json": """\ufeff// Top.
            { "$schema": "https://x/*", "compilerOptions": { /* "paths": {}, */
              "strict": true, "strict": true, "paths": { "@/*": ["./src/*", ], }, // */
            }, }"""
        },
    ),
    "nearest tsconfig": Layout(
        of("k"),
        "app/k.ts",
        {
            "app/tsconfig.json": {"compilerOptions": {"paths": {"k": ["./k"]}}},
            "k.ts": None,
            **options(paths={"k": ["./k"]}),
        },
        "app/src/main.ts",
    ),
    "paths count from the base that has them": Layout(
        of("k"),
        "shared/k.ts",
        {
            "tsconfig.json": {"extends": "./shared/base"},
            "shared/base.json": {"compilerOptions": {"paths": {"k": ["./k"]}}},
            "k.ts": None,
        },
    ),
    "inherited paths count from baseUrl": Layout(
        of("k"),
        "src/k.ts",
        {
            "tsconfig.json": {"extends": "./base.json", "compilerOptions": {"baseUrl": "src"}},
            "base.json": {"compilerOptions": {"paths": {"k": ["k"]}}},
            "k.ts": None,
        },
    ),
    "later base wins, from a package, with configDir": Layout(
        of("k"),
        "src/k.ts",
        {
            "tsconfig.json": {"extends": ["./base.json", "@team/config"]},
            "base.json": {"compilerOptions": {"paths": {"k": ["./k"]}}},
            "node_modules/@team/config/tsconfig.json": {
                "compilerOptions": {"paths": {"k": ["${configDir}/src/k"]}}
            },
            "k.ts": None,
        },
    ),
    "null takes back an option": kit(
        "index",
        {},
        {
            "tsconfig.json": {"extends": "./base.json", "compilerOptions": {"paths": None}},
            "base.json": {"compilerOptions": {"paths": {"kit": ["./k"]}}},
            "k.ts": None,
        },
    ),
    # Ambient files
    "included script": Layout("", "env/g.d.ts", {"env/g.d.ts": GLOBAL_PART, **options()}),
    "included by pattern, not excluded": Layout(
        "",
        "env/deep/g.d.ts",
        {
            "tsconfig.json": {"include": ["*.ts", "env/**/*.d.ts"], "exclude": ["**/old"]},
            **dict.fromkeys(["env/deep/g.d.ts", "env/old/g.d.ts", "a/g.d.ts"], GLOBAL_PART),
            **dict.fromkeys(["env/.hidden/g.d.ts", "env/node_modules/g.d.ts"], GLOBAL_PART),
        },
    ),
    "listed under files": Layout(
        "",
        "g.ts",
        {
            "tsconfig.json": {"files": ["main.ts", "g.ts"]},
            "g.ts": f"export {{}}; declare global {{ {GLOBAL_PART} }}",
            "h.d.ts": GLOBAL_PART,
        },
    ),
    "output is not included": Layout(
        "",
        "g.ts",
        {**dict.fromkeys(["g.ts", "g.d.ts", "out/g.d.ts"], GLOBAL_PART), **options(outDir="out")},
    ),
    "declared module hides a package": Layout(
        of("kit"),
        "g.d.ts",
        {"g.d.ts": f'declare module "kit" {{ {PART} }}', f"{KIT}/index.d.ts": None, **options()},
    ),
    "declared pattern": Layout(
        of("./a.proto"), "g.d.ts", {"g.d.ts": f'declare module "*.proto" {{ {PART} }}', **options()}
    ),
    "reference types": Layout(
        '/// <reference types="@a/kit" />',
        "node_modules/@types/a__kit/index.d.ts",
        {"node_modules/@types/a__kit/index.d.ts": GLOBAL_PART},
    ),
    "reference types inside a package": kit(
        "env", {}, {f"{KIT}/env.d.ts": GLOBAL_PART}, '/// <reference types="kit/env" />'
    ),
    "import for its globals": kit("index", {}, {f"{KIT}/index.d.ts": GLOBAL_PART}, 'import "kit"'),
    "types and typeRoots": Layout(
        "",
        "env/a/index.d.ts",
        {
            **dict.fromkeys(["env/a/index.d.ts", "env/b/index.d.ts"], GLOBAL_PART),
            "tsconfig.json": {
                "files": ["main.ts"],
                "compilerOptions": {"typeRoots": ["env"], "types": ["a"]},
            },
        },
    ),
    "Node's module": Layout(of("crypto"), NODE_CRYPTO, NODE_TYPES),
    "Node's module by its prefix": Layout(of("node:crypto"), NODE_CRYPTO, NODE_TYPES),
    "Node's module hides a package": Layout(
        of("crypto"), NODE_CRYPTO, {**NODE_TYPES, "node_modules/crypto/index.d.ts": None}
    ),
    # package.json
    "typings before types": kit("a", {"types": "b.d.ts", "typings": "a.d.ts"}),
    "types beside a source": kit("a", {"types": "a.d.ts"}, parts(f"{KIT}/a.ts")),
    "main": kit("a", {"main": "./a.js"}),
    "index when types is gone": kit("index", {"types": "gone.d.ts", "main": "a.js"}),
    "typesVersions": kit(
        "new/a",
        {
            "types": "./a.d.ts",
            "typesVersions": {"<=4.9 || 5.0.x": {"*": ["b"]}, ">=5 <99": {"*": ["new/*"]}},
        },
    ),
    "typesVersions for a path": kit(
        "b", {"typesVersions": {"*": {"a": ["b.d.ts"]}}}, imports=of("kit/a")
    ),
    "exports before typesVersions": kit(
        "a", {"exports": "./a.js", "typesVersions": {"*": {"*": ["b"]}}}
    ),
    "versioned condition": kit(
        "b", {"exports": {"types@<4": "./a.d.ts", "types@>=5": "./b.d.ts", "types": "./c.d.ts"}}
    ),
    "conditions in the package's order": kit(
        "a", {"exports": {".": {"import": "./a.js", "types": "./b.d.ts"}}}
    ),
    "condition that leads nowhere": kit(
        "b", {"exports": {"import": {"browser": "./a.js"}, "types": ["./gone.d.ts", "./b.d.ts"]}}
    ),
    "a bundler is not node": kit("b", {"exports": {"node": "./a.js", "default": "./b.js"}}),
    "node16 is node": kit(
        "a", {"exports": {"node": "./a.js", "default": "./b.js"}}, options(module="Node16")
    ),
    "customConditions": kit(
        "a", {"exports": {"own": "./a.js", "types": "./b.d.ts"}}, options(customConditions=["own"])
    ),
    "import by default": kit("b", BY_MODE),
    "require under commonjs": kit("a", BY_MODE, options(module="commonjs")),
    "require under nodenext": kit("a", BY_MODE, options(module="nodenext")),
    "import under nodenext in a module": kit(
        "b", BY_MODE, {"package.json": {"type": "module"}, **options(module="nodenext")}
    ),
    "require in a cts file": kit("a", BY_MODE)._replace(main="main.cts"),
    "require as written": kit(
        "a", BY_MODE, imports='import type k = require("kit"); type Part = k.Part'
    ),
    "resolution-mode": kit(
        "a", BY_MODE, imports=of("kit")[:-1] + ' with { "resolution-mode": "require" };'
    ),
    "node10 has no exports": kit(
        "b", {"exports": "./a.js", "types": "b.d.ts"}, options(moduleResolution="node")
    ),
    "longest prefix of a pattern": kit(
        "b",
        {"exports": {"./*/long-name": "./a.js", "./x/*": "./b.js", "./*": "./c.js"}},
        imports=of("kit/x/long-name"),
    ),
    "@types when exports has no types": Layout(
        of("kit"),
        "node_modules/@types/kit/index.d.ts",
        {f"{KIT}/package.json": {"exports": "./a.js"}, f"{KIT}/index.d.ts": None},
    ),
    "imports": Layout(
        of("#lib/a"), "src/a.ts", {"package.json": {"imports": {"#lib/*": "./src/*.js"}}}
    ),
    "imports to a package": kit(
        "index", {}, {"package.json": {"imports": {"#k": {"import": "kit"}}}}, of("#k")
    ),
    "imports to the output": Layout(
        of("#a"),
        "src/a.ts",
        {
            "package.json": {"imports": {"#a": "./dist/a.js"}},
            "dist/a.d.ts": None,
            **options(outDir="dist", rootDir="src"),
        },
        "src/main.ts",
    ),
    "own name": Layout(
        of("kit/a"),
        "src/a.ts",
        {"package.json": {"name": "kit", "exports": {"./a": "./src/a.js"}}, f"{KIT}/a.d.ts": None},
    ),
    # Links
    "out of a linked package": Layout(
        of("kit"),
        "packages/shared/a.ts",
        {
            KIT: Link("packages/kit"),
            "packages/kit/index.d.ts": 'export * from "../shared/a"',
            "node_modules/shared/a.ts": None,
        },
    ),
    "dependency of a linked package": Layout(
        of("kit"),
        "node_modules/.pnpm/kit@1/node_modules/dep/index.d.ts",
        {
            KIT: Link("node_modules/.pnpm/kit@1/node_modules/kit"),
            "node_modules/.pnpm/kit@1/node_modules/kit/index.d.ts": 'export * from "dep"',
            "node_modules/dep/index.d.ts": None,
        },
    ),
    "preserveSymlinks": Layout(
        of("kit"),
        "node_modules/shared/a.ts",
        {
            KIT: Link("packages/kit"),
            "packages/kit/index.d.ts": 'export * from "../shared/a"',
            "packages/shared/a.ts": None,
            **options(preserveSymlinks=True),
        },
    ),
}
