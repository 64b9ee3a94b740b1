"""`cardbook play blackjack` and `cardbook simulate blackjack`."""
