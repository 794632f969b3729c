def test_init_makes_the_folder_and_says_what_comes_next(command, folder):
    status, output, _ = command("init", "my paper/formulas")
    assert status == 0 and "cd 'my paper/formulas' && proofcheck prove paper.claims" in output
    assert "claim " in (folder / "my paper/formulas/paper.claims").read_text()


def test_init_never_overwrites(command, folder):
    before = (folder / "paper.claims").read_text()
    for arguments, reason in (((), "already exists"), (("paper.claims",), "not a folder")):
        status, _, errors = command("init", *arguments)
        assert status == 2 and reason in errors
    assert (folder / "paper.claims").read_text() == before


def test_init_does_not_write_through_a_link(command, folder):
    (folder / "new").mkdir()
    (folder / "new/paper.claims").symlink_to(folder / "elsewhere")
    assert command("init", "new")[0] == 2 and not (folder / "elsewhere").exists()
