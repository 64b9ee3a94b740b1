"""`cardbook simulate solitaire`."""
