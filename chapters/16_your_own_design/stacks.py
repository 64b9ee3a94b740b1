"""Small games that each try one thing: the deck, players, hand size, moves and house rules."""

from typing import Any

DEALS = [
    ("Kc 3h 5d 9h Jc 4s", 2, 2),
    ("Ac 2d 3h 4s 5c 6d 10h Qs Jd", 3, 2),
    ("Ac 2d 3h 4s 8c 6d", 4, 1),
]

STACKS: dict[str, dict[str, list[tuple[Any, ...]]]] = {
    "Crazy Eights": {
        "deal": DEALS,
        "moves": [
            ("Kc 3h 5d 9h Jc 4s", 2, 2),
            ("Kc 3h 5d 9h 5c 4s", 2, 2),
            ("Kc 3h 5d 9h Jh 4s", 2, 2),
            ("10d 3h Ac 9h 10s 4s", 2, 2),
            ("8c 3h 5d 9h Jd 4s", 2, 2),
            ("8c 3h 5d 9h 8h 4s", 2, 2),
            ("Kc 3h 5d 9h 8c 4s", 2, 2),
        ],
        "turns": [
            ("Kc Kh 5d 9h Jc 4s", 2, 2, "Kc, Kh"),
            ("Kc 3h 5d 9h Jh 4s 7h Qd", 2, 2, "draw, draw, 7h"),
            ("2c 3c 10c 5d 6d 7d Jc 4s", 3, 2, "2c, 3c, 10c"),
            ("Kc 3h 5d 9h Jh 4s", 2, 2, "draw, pass"),
        ],
        "special": [
            ("8c 3h 5d 9c Jd 4s", 2, 2, "8c h"),
            ("8c 3h 5d 9c Kd 4s Jd 7s", 2, 3, "8c s, 4s"),
            ("8c 8h 5d 9c Jd 4s", 2, 2, "8c c, 8h d"),
        ],
        "ending": [
            ("Kc 3h Jc 4s", 2, 1, "Kc"),
            ("Kc 8h 5d 9c Jc 4s", 2, 2, "Kc, 8h c, draw, pass, 9c"),
            ("8c 3h Jd 4s", 2, 1, "8c h"),
            ("Kc 3h Jd 4s", 2, 1, "draw"),
            ("Kc 3h 5h Jd 4s", 3, 1, "draw"),
            ("Kc 3h 5s 9s Jd 4d", 2, 2, "draw, 4d"),
        ],
        "twos": [
            ("2c 3h 5d 9h Jc 4s 7s Qs", 2, 2, "2c", "twos"),
            ("Kc 2c 3c 5d 6d 7d Jc 4s 9s Qs", 3, 2, "Kc, 2c", "twos"),
            ("2c 2h 5d 9h Jc 4s", 2, 2, "2c", "twos"),
            ("2c 3h Jc 4s 7s Qs", 2, 1, "2c", "twos"),
            ("Kc 3h 5d 9h 2h 2s 7s Qs 4s", 2, 2, "draw, 2s", "twos"),
        ],
        "underdog": [
            ("Kc 3h 5d 9h Jh 4s Qs", 2, 2, "draw, 5d", "underdog"),
            ("Kc 3s 5d 9h Jc 4s", 2, 2, "Kc, 3s", "underdog"),
            ("Kc 3s 4s 5d 9h 6h Jc 7d Qd", 3, 2, "Kc, draw, 3s", "underdog"),
            ("Kc 3s Jd 4h", 2, 1, "draw, 4h", "underdog"),
        ],
        "undo": [
            ("Kc Kh 5d 9h Jc 4s", 2, 2, "Kc, undo", "undo"),
            ("8c 3h 5d 9c Jd 4s 7h", 2, 2, "8c s, draw, undo, undo, 8c h, 3h, undo", "undo"),
            ("Kc 3h Jc 4s", 2, 1, "Kc", "undo"),
        ],
    },
    "Go Fish": {
        "deal": DEALS,
        "moves": [
            ("Kc 3h 5d 9h Jc", 2, 2),
            ("Kc 3h Kd 9h Jc", 2, 2),
            ("10d 3h 4h Ac 9h 6s Jc", 3, 2),
        ],
        "turns": [
            ("Kc Kh 5d 9h Jc", 2, 2, "ask 1 K"),
            ("Kc Kh 5d Ks 6d 9h Jc", 2, 3, "ask 1 K"),
            ("Kc 3h 5d 9h Jc 4s", 2, 2, "ask 1 K"),
            ("Kc 3h 5d 9h Kd 4s", 2, 2, "ask 1 K"),
            ("Kc 3h 5d 9h 5c 4s", 2, 2, "ask 1 K"),
            ("Kc 3h 10d 2c 4s 5s 6s", 3, 1, "ask 2 K, ask 0 3, ask 1 10"),
        ],
        "special": [
            ("Kc Kh Kd Ks 5d 9h Jc", 2, 3, "ask 1 K"),
            ("Kc 3h Kd 4h Kh 6h 5d 9h Ks Jc", 2, 4, "ask 1 K"),
            ("Kc 3h Kd 4h Kh 6h 5d 9h Ks Jc", 2, 4, "ask 1 5"),
            ("3h 10c 4h 10d 6h 10h 7h 10s 9h 5d Jc", 2, 5),
        ],
        "ending": [
            ("Kc 3h Jc", 2, 1, "ask 1 K"),
            ("Kc Kh Jc", 2, 1, "ask 1 K"),
            ("Kc Kh Kd Ks Jc", 2, 2, "ask 1 K"),
            ("Kc 3h Kd 4h Kh 6h 5d 9h Ks", 2, 4, "ask 1 K"),
            ("3h Kc 4h Kd 6h Kh 7h Ks Jc", 2, 4),
        ],
        "twos": [
            ("Kc 3h 2c 4s 7s Qs", 2, 1, "ask 1 K", "twos"),
            ("2h 3h 5h 2c 2s 7s Qs 9s", 3, 1, "ask 2 2", "twos"),
            ("2c 2h 5d 9h Jc 4s 7s Qs", 2, 2, "ask 1 2, ask 1 5", "twos"),
            ("Kc 3h 2c 4s", 2, 1, "ask 1 K", "twos"),
            ("Kc 3h 5d 3d 6d 9h 2c 3s 3c Qs", 2, 3, "ask 1 K", "twos"),
        ],
        "underdog": [
            ("Kc Kh Kd Ks 5d 9h Jc 4s 7s", 2, 3, "ask 1 K, ask 1 5, ask 0 J", "underdog"),
            ("Kc Kh Kd Ks 5d 9h Jc 4s 7s", 2, 3, "ask 1 K, ask 1 5, ask 0 4", "underdog"),
            ("Kc Kh 3h Kd Ks 4h 5d 9h 6h Jc 4s", 3, 3, "ask 1 K, ask 1 5", "underdog"),
        ],
        "undo": [
            ("Kc 3h 5d 9h Jc 4s", 2, 2, "ask 1 K, undo", "undo"),
            ("Kc Kh Kd Ks 5d 9h Jc 4s", 2, 3, "ask 1 K, ask 1 5, undo, undo, ask 1 5", "undo"),
            ("Kc Kh Jc", 2, 1, "ask 1 K", "undo"),
        ],
    },
}

# Moves that are not allowed straight after the first of the DEALS.
REFUSED = {
    "Crazy Eights": ["5d", "3h", "Qc", "draw", "pass", "Kc h", "undo", "hello", ""],
    "Go Fish": ["ask 1 9", "ask 0 K", "ask 2 K", "ask 1 Kc", "undo", "hello", ""],
}
