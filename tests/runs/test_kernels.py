"""The cache of the compiled bots and run loop."""

from workbench.engine.compiler import Kernels, objects
from workbench.players.machine_code import KERNELS


def test_a_constant_from_any_module_is_part_of_the_digest(monkeypatch):
    before = KERNELS.digest()
    monkeypatch.setattr("workbench.bots.run_loop.SEED_LIMIT", 5)
    assert KERNELS.digest() != before


def test_a_file_cut_short_is_built_again(tmp_path, monkeypatch):
    code, builds = objects.cached(f"kernels-{KERNELS.digest()}", KERNELS._compile), []
    monkeypatch.setenv("WORKBENCH_CACHE", str(tmp_path))
    monkeypatch.setattr(Kernels, "_compile", lambda self: builds.append(1) or code)

    def builds_after_loading():
        Kernels(*KERNELS._functions).load().result()
        return len(builds)

    assert [builds_after_loading(), builds_after_loading()] == [1, 1]
    (stored,) = tmp_path.glob("kernels-*")
    stored.write_bytes(stored.read_bytes()[:1000])
    assert builds_after_loading() == 2
