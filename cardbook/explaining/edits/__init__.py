"""The small changes that are tried on an answer, each with a cost that says how unlikely it is.

A cost is on a scale on which 1 is among the commonest slips, and 5 is a long shot. They only order
the search: whether a change is the mend is settled by running it.
"""
