"""One question over a family of games, on this machine or on a Dask cluster."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, SupportsIndex

from . import _native
from ._common import DEFAULT_LIMITS, InputError, Limits, Setting, analysis_request, integer, position_text, setting_text

_INTEGERS = {"order", "p_size", "period", "preperiod", "saltus", "checked_to", "grundy", "left_stop", "right_stop"}
_INTEGERS |= {"positions", "p_positions", "max_value", "sum_of_values"}

# Enough tasks to even out slow games, and few enough that the scheduler is not the bottleneck.
_TASKS_PER_THREAD = 16
_MOST_GAMES_IN_A_TASK = 1000


def sweep(
    game: str | os.PathLike[str],
    ranges: Mapping[str, Setting],
    *,
    only: str | None = None,
    solve: Any = None,
    summary_to: int | str | None = None,
    claim: str | None = None,
    value: str | None = None,
    where: str | None = None,
    grundy: SupportsIndex | None = None,
    heaps: SupportsIndex | None = None,
    about: str | None = None,
    sums: bool = False,
    to: SupportsIndex | None = None,
    misere: bool = False,
    theorems: bool = True,
    limits: Limits = DEFAULT_LIMITS,
    shard: tuple[int, int] = (1, 1),
    output: str | os.PathLike[str] | None = None,
    client: Any = None,
) -> list[dict[str, Any]]:
    """Analyzes each game of a family, or solves a position of it, or totals its table.

    >>> rows = sweep("subtraction:{a},{b}", {"a": range(1, 9), "b": "a+1..8"})

    Returns one row for each game, in order. `limits` are each game's own. With `output`, rows are
    appended to that file as they come, and those already in it are not computed again, unless
    they fell short under lower limits. With `client`, a `distributed.Client`, the games run on
    its workers.
    """
    ask: dict[str, Any] = {"analyze": analysis_request(claim, value, where, about, grundy, heaps, sums, to)}
    if solve is not None:
        if sums or (summary_to, claim, value, where, about, grundy, heaps, to) != (None,) * 8:
            raise InputError("a sweep asks one question, so `solve` stands alone")
        ask = {"solve": {"position": position_text(solve)}}
    elif summary_to is not None:
        if sums or (claim, value, grundy, heaps, to) != (None,) * 5:
            raise InputError("a sweep asks one question, so a summary takes no claim, grundy=, heaps=, sums= or to=")
        ask = {"summary": {"to": setting_text(summary_to), "outcomes": about == "outcomes", "condition": where}}
    fields = {
        "game": os.fspath(game),
        "ranges": [f"{name}={setting_text(values)}" for name, values in ranges.items()],
        "filter": only,
        "ask": ask,
        "misere": misere,
        "no_theorems": not theorems,
        "memory_limit": 0,
    }
    definition = _native.Sweep.define(json.dumps(fields), limits)
    plan = _native.Sweep(definition)
    members = [tuple(member) for member in plan.members(f"{shard[0]}/{shard[1]}")]
    names = [name.strip() for name in ranges]
    rows: dict[tuple[int, ...], dict[str, Any]] = {}

    def keep(line: str) -> None:
        row = json.loads(line)
        row.update((name, integer(row[name])) for name in (*names, *_INTEGERS) if isinstance(row.get(name), str))
        rows[tuple(row[name] for name in names)] = row

    results = None if output is None else _native.Results(output, plan)
    try:
        for line in results.earlier if results else []:
            keep(line)
        missing = [member for member in members if member not in rows]
        if client is None:
            for line in plan.rows(missing, results, limits):
                keep(line)
        else:
            for line in _on_cluster(client, definition, missing):
                if results:
                    results.append(line)
                keep(line)
    finally:
        if results:
            results.close(plan)
    return [rows[member] for member in members]


def _rows(definition: str, members: Sequence[Sequence[int]]) -> list[str]:
    return _native.Sweep(definition).rows(members, None, Limits(threads=1))


def _on_cluster(client: Any, definition: str, members: Sequence[Sequence[int]]) -> Iterator[str]:
    """Yields each row once. Dask runs a task again if its worker dies."""
    from distributed import KilledWorker, as_completed

    tasks: dict[Any, Sequence[Sequence[int]]] = {}
    finished = as_completed(loop=client.loop)  # type: ignore[no-untyped-call]

    def submit(games: Sequence[Sequence[int]], size: int) -> None:
        for start in range(0, len(games), size):
            future = client.submit(_rows, definition, games[start : start + size], pure=False)
            tasks[future] = games[start : start + size]
            finished.add(future)  # type: ignore[no-untyped-call]

    threads = max(1, sum(client.nthreads().values()))
    try:
        submit(members, max(1, min(_MOST_GAMES_IN_A_TASK, len(members) // (threads * _TASKS_PER_THREAD))))
        for future in finished:
            games = tasks.pop(future)
            try:
                yield from future.result()
            except KilledWorker:
                # Some game here keeps killing its worker. It gets a row that says so, and the rest get theirs.
                if len(games) == 1:
                    yield _native.Sweep(definition).failed_row(games[0], "the workers that ran this game died")
                else:
                    submit(games, (len(games) + 1) // 2)
    finally:
        if tasks:
            client.cancel(list(tasks))
