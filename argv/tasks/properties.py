"""The property files of SV-COMP's Java track."""

from argv.tasks.records import NO_RUNTIME_EXCEPTION, VALID_ASSERT, Property

PROPERTY_TEXTS: dict[Property, str] = {
    VALID_ASSERT: "CHECK( init(Main.main()), LTL(G assert) )\n",
    NO_RUNTIME_EXCEPTION: "CHECK(init(Main.main()), LTL(G ! uncaught(java.lang.RuntimeException)))\n",
}


def parse_property(text: str) -> Property | None:
    """Return the property that `text` specifies.

    File names are unreliable because they vary between years.
    """
    normalized_text = "".join(text.split())
    return next(
        (
            name
            for name, property_text in PROPERTY_TEXTS.items()
            if "".join(property_text.split()) == normalized_text
        ),
        None,
    )
