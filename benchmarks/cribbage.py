"""Time the table of all 12,994,800 cribbage shows, from a cold start.

python benchmarks/cribbage.py
"""

import platform
import time

from cardgames.cribbage import Deck, distinct_shows, score_table


def main() -> None:
    """Print the CPU time of the table, as hands and then as cribs."""
    print(f"Python {platform.python_version()}")
    for name, crib in [("hands", False), ("cribs", True)]:
        start = time.process_time()
        table = score_table(crib=crib)
        taken = time.process_time() - start
        print(f"{sum(table.values()):,} {name} in {taken:.2f} s; {table[0]:,} score nothing")
    print(f"{sum(1 for _ in distinct_shows(Deck())):,} shows are scored for each table")


if __name__ == "__main__":
    main()
