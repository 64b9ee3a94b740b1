"""The general causes, sorted by how much each says and by what evidence bears it out."""

from cardbook.explaining.naming import VAGUE

# General causes that give way to a chapter's own, which knows what lies behind them.
GIVE_WAY = {"missing-attribute", "iter-returns-collection", "has-no-such", "other-of-any-kind"}
GIVE_WAY |= {"parent-missing", "missing-special", "missing-setter", "wrong-parameters"}
GIVE_WAY |= {"only-private"}
# General causes that tell what happened, to which a mend can add why.
SYMPTOMS = {"endless", "out-of-memory", "recursion", "spacing", "wrong-type", "missing-return"}
SYMPTOMS |= {"missing-attribute", "has-no-such", "wrong-error", "never-stops"}
# General causes that are read from an error's wording, and the kinds of mend that bear each out.
_ARGUMENTS = ("wrong-arguments", "wrong-name", *VAGUE)
_WITHOUT_SELF = ("missing-self-dot", "variable-for-attribute")
BORNE_OUT_BY = {
    "not-stored": (*_WITHOUT_SELF, "missing-update", "sides-swapped"),
    "misspelt-attribute": ("wrong-attribute", "wrong-function", "misnamed", *_WITHOUT_SELF),
    "not-called": ("not-called", "class-for-instance", "missing-decorator", "method-as-test"),
    "super-arguments": ("argument-order", "missing-argument", "extra-argument", *_ARGUMENTS),
    "class-for-instance": ("class-for-instance", "not-called", "step-left-out", *VAGUE),
    "missing-special": ("missing-member",),
    "missing-setter": ("missing-member", "misnamed"),
    "wrong-parameters": ("wrong-parameters", "wrong-default"),
    "default-text": ("missing-member",),
    "value-called": ("needless-call", "wrong-decorator"),
}
# Slips in the use of Python. A chapter's cause, which is about the game or the design, does not
# fit one unless the answer behaves as a sample of that cause does.
SLIPS = {"missing-self-dot", "global-for-attribute", "result-dropped", "result-is-none"}
SLIPS |= {"missing-return", "not-called", "needless-call", "whole-for-part", "argument-order"}
SLIPS |= {"returns-too-late"}
SLIPS |= {"inside-loop", "outside-loop", "returns-in-loop", "too-early", "too-late", "misnamed"}
SLIPS |= {"wrong-block", "compares-for-stores", "sides-swapped", "wrong-name", "sets-for-adds"}
SLIPS |= {"wrong-grouping", "wrong-attribute", "wrong-function", "parent-not-called"}
SLIPS |= {"one-object-repeated", "super-as-object", "xor-for-power", "ends-for-range"}
SLIPS |= {"needs-nonlocal", "power-before-division", "iterator-as-test", "iterator-used-up"}
SLIPS |= {"class-for-instance", "kept-from-parent", "error-returned", "not-raised"}
SLIPS |= {"variable-for-attribute", "variable-for-class", "always-true", "operator-backwards"}
SLIPS |= {"one-pass-only", "unreachable", "compared-with-itself", "method-as-test", "no-f-prefix"}
SLIPS |= {"product-of-zero", "one-for-two-names", "loop-variable-set", "default-not-stored"}
SLIPS |= {"never-equal", "class-as-value", "leaves-before", "changes-a-copy", "no-increment"}
SLIPS |= {"last-pass-decides", "attribute-hides-method", "return-in-generator", "stray-comma"}
# Causes that tell only the shape of one mend among many, and add nothing to a cause that is known.
SHAPES = {"does-too-much", "step-left-out", "not-converted", "wrong-items", "wrong-slice"}
SHAPES |= {"missing-argument", "extra-argument", "wrong-arithmetic", "fixed-value", "off-by-one"}
SHAPES |= {"takes-no-account", "does-not-belong", "wrong-format", "wrong-attribute"}
SHAPES |= {"needless-attribute", "needless-index", "same-in-every-case", "wrong-collection"}
SHAPES |= {"not-sorted", "wrong-result", "has-repeats", "rounded-wrongly", "below-zero"}
SHAPES |= {"below-least", "above-most"}
# Causes whose mend can be made to suit almost any one call.
FITTED = {*SHAPES, *VAGUE, "wrong-constant", "not-asked", "not-copied", "wrong-grouping"}
FITTED |= {"reversed-test", "wrong-sign"}

WRONG_RETURNS = ("returns-in-loop", "return-for-yield", "prints-for-yield")
EARLY_EXITS = ("one-pass-only", "unreachable")
OF_A_NAME = ("misspelt-method", "attribute-hides-method", "setter-misnamed")  # far from the error
OF_A_DEF = ("missing-self", "method-for-property", "property-for-method", "parameter-order")
OF_A_FIELD = ("not-a-field", "constant-as-field")  # which lie behind a wrong `__init__`
OF_EQUAL_ITEMS = ("index-of-first", "any-equal-one")  # a chapter's cause can say why they are equal
SETTLED = ("outside-class", "nested-method")  # proven already, and too long to be a mend
