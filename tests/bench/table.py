"""Prints a part's figures as a Markdown table, a row as soon as it is measured."""


class Table:
    def __init__(self, title):
        self.missed = []
        print(f"\n### {title.capitalize()}\n")

    def header(self, *cells):
        self.row(*cells)
        print("|---" * len(cells) + "|")

    def row(self, *cells):
        print("| " + " | ".join(cells) + " |", flush=True)

    def required(self, measure, text, is_met):
        """The cell for a figure that must be reached."""
        if not is_met:
            self.missed.append(measure)
        return f"{text}: {'met' if is_met else 'MISSED'}"

    def ratio_cells(self, measure, ratio, required, aim):
        """How many times better than perf, and how that stands to the two targets."""
        return (
            f"{ratio:.{2 if ratio < 10 else 1}f}x",
            self.required(measure, f"{required:g}x", ratio >= required),
            aimed(f"{aim:g}x", ratio >= aim) if aim else "",
        )


def aimed(text, is_met):
    return f"{text}: {'met' if is_met else 'not met'}"


def duration(seconds):
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.1f} ms"


def megabytes(size):
    return f"{size / 1e6:.1f} MB"
