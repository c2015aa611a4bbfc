"""The package keeps the shape that docs/architecture.md describes."""

import ast
import graphlib
import re
import shutil

import pytest

from pipeline import solver
from pipeline.layers import LAYERS, PACKAGE
from tests.commands import ROOT, subprocess_command

SOURCES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): ast.parse(
        path.read_bytes()
    )
    for path in PACKAGE.rglob("*.py")
}
ENTRY_POINTS = {"pipeline", "pipeline.__main__"}


def imports_of(module):
    """Every module that one imports, inside functions too."""
    for node in ast.walk(SOURCES[module]):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{module} has a relative import"
            for alias in node.names:
                yield inner if (inner := f"{node.module}.{alias.name}") in SOURCES else node.module


OWN_IMPORTS = {module: set(imports_of(module)) & SOURCES.keys() for module in SOURCES}


def layer_of(module):
    return module.split(".")[1] if "." in module else module


def depth_of(module):
    if module in ENTRY_POINTS:
        return -1
    return LAYERS.index(layer_of(module)) if layer_of(module) in LAYERS else len(LAYERS)


def test_every_folder_is_a_layer_that_the_architecture_page_lists_in_order():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == set(LAYERS)
    listed = re.findall(r"^\| `(\w+)/` \|", (ROOT / "docs/architecture.md").read_text("utf-8"), re.M)
    assert tuple(listed[: len(LAYERS)]) == LAYERS


def test_imports_point_down():
    upward = [(a, b) for a, imported in OWN_IMPORTS.items() for b in imported if depth_of(b) < depth_of(a)]
    assert upward == []


def test_no_modules_import_one_another_in_a_circle():
    assert len(list(graphlib.TopologicalSorter(OWN_IMPORTS).static_order())) == len(SOURCES)


def test_only_the_solver_calls_the_engine():
    """The numbering of hands is the exception: it solves nothing, and shards are cut by it."""
    used = {
        imported
        for module in SOURCES
        if layer_of(module) not in ("solver", "engine")
        for imported in OWN_IMPORTS[module]
        if layer_of(imported) == "engine"
    }
    assert used == {"pipeline.engine.tables.multisets"}


def test_other_layers_import_only_the_solvers_public_names():
    outside = [module for module in SOURCES if layer_of(module) != "solver"]
    inside = [(a, b) for a in outside for b in OWN_IMPORTS[a] if b.startswith("pipeline.solver.")]
    assert inside == []


def test_other_layers_use_every_name_that_the_solver_exports():
    outside = [ast.unparse(tree) for module, tree in SOURCES.items() if layer_of(module) != "solver"]
    used = set(re.findall(r"\w+", "".join(outside)))
    assert set(solver.__all__) <= used and all(getattr(solver, name) for name in solver.__all__)


def test_only_the_runtime_imports_numba():
    importers = {module for module in SOURCES if any(name.startswith("numba") for name in imports_of(module))}
    assert {module.rpartition(".")[0] for module in importers} == {"pipeline.engine.runtime"}


def test_only_the_command_line_knows_a_flag():
    texts = [
        (module, node.value)
        for module, tree in SOURCES.items()
        if layer_of(module) != "cli"
        for node in ast.walk(tree)
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    ]
    assert [each for each in texts if re.search(r"(?<![\w-])--[a-z]", each[1])] == []


@pytest.mark.parametrize(
    ("changed", "differs"),
    [
        ("limits.py", [True, True]),
        ("game/rules.py", [True, True]),
        ("engine/search/a/new/folder.py", [True, True]),
        ("solver/plan.py", [False, True]),
        ("cli/solve.py", [False, False]),
    ],
)
@pytest.mark.slow
def test_the_compile_cache_and_the_clusters_digest_follow_their_sources(tmp_path, changed, differs):
    def names():
        script = (
            "from pipeline.engine.runtime import cache; from pipeline.batch import cluster;"
            "print(cache.cache_folder().name, cluster.worker_digest())"
        )
        env = {"PYTHONPATH": str(tmp_path), "NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        return subprocess_command("-c", script, module=None, cwd=tmp_path, env=env).out.split()

    file = shutil.copytree(PACKAGE, tmp_path / "pipeline") / changed
    before = names()
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("a") as source:
        source.write("# changed\n")
    assert [old != new for old, new in zip(before, names(), strict=True)] == differs
