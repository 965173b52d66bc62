"""Print results as Markdown tables, flushing each row immediately."""


def print_heading(title: str, *columns: str) -> None:
    print(f"\n### {title}\n")
    print_row(*columns)
    print_row(*["---"] * len(columns))


def print_row(*cells: object) -> None:
    formatted_cells = (f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("| " + " | ".join(formatted_cells) + " |", flush=True)


def format_minimum_goal(value: float, goal: float | None) -> str:
    return "" if goal is None else f"{goal:g}: {'met' if value >= goal else 'missed'}"


def format_maximum_goal(value: float, goal: float | None) -> str:
    return "" if goal is None else f"{goal:g}: {'met' if value <= goal else 'missed'}"
