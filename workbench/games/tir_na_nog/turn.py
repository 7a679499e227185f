"""The designer's turn (T1, T2, T4, T5). This one declaration runs the game and draws its flowchart."""

from workbench.rules import Phase, Priority, Step, TurnStructure

TURN = TurnStructure(
    Phase(
        "beginning\n시작",
        Step("start", "ready_and_collect", priority=Priority.NEVER, label="start\n시작 단"),
        Step("upkeep", "trigger_upkeep", label="upkeep\n준비 단"),
        Step("move", "move_units", label="move\n이동 단"),
        Step("draw", "draw_for_turn", label="draw\n뽑기 단"),
    ),
    Phase("first main\n주", Step("main_1", label="main 1\n주 단")),
    Phase(
        "combat\n전투",
        Step("combat_start", label="combat start\n전투 시작 단"),
        Step("declare_attack", "declare", then="combat_end", when="no_attack", label="declare attack\n공격 선언 단"),
        Step("resolve_combat", "fight_it_out", then="declare_attack", label="resolve combat\n전투 처리 단"),
        Step("combat_end", label="combat end\n전투 종료 단"),
    ),
    Phase("second main\n주", Step("main_2", label="main 2\n주 단")),
    Phase(
        "ending\n종료",
        Step("end", "trigger_end_step", label="end\n종료 단"),
        Step(
            "cleanup",
            "clean_up",
            priority=Priority.IF_STACK,
            then="cleanup",
            when="granted_priority",
            label="cleanup\n종료 진행 단",
        ),
    ),
)
MAIN_STEPS = ("main_1", "main_2")
