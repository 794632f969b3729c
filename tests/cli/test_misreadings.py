"""A warning of a misreading reaches every output, and changes no verdict."""

import json

import proofcheck

WARNING = "is read as `for integer x`, and only 0 and 1 are in this range"


def test_every_way_to_check_a_claim_warns_once(command, folder):
    (folder / "ends.claims").write_text("claim ends: x^2 >= x for 0 <= x <= 1\n")
    certificate = "certificates/ends/ends.json"
    proving = ["prove", "ends.claims"]
    for arguments in (
        [*proving, "--fresh"],
        proving,
        [*proving, "--check"],
        ["verify", certificate],
    ):
        status, output, _ = command(*arguments)
        assert (status, output.count(WARNING)) == (0, 1)
        (record,) = json.loads(command(*arguments, "--json")[1])["results"]
        assert record["verdict"] == "proved"
        assert [WARNING in text for text in record["warnings"]] == [True]
    assert "read as: show x^2 >= x for integer x where 0 <= x <= 1" in output
    stored = proofcheck.prove("ends.claims", out="certificates")
    for (result,) in (stored, proofcheck.verify("ends.claims"), proofcheck.verify(certificate)):
        assert [WARNING in text for text in result.warnings] == [True]
