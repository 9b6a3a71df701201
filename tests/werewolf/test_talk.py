import pytest
from hypothesis import given
from hypothesis import strategies as st

from lastalive.werewolf import ROLES, Sentence, parse
from tests.werewolf.helpers import RECORDINGS

UTTERANCES = (RECORDINGS / "utterances.txt").read_text().splitlines()
seats, numbers = st.integers(0, 15), st.integers(0, 300)


def clause(verbs, **fields):
    return st.fixed_dictionaries(
        {"verb": st.sampled_from(verbs.split()), "subject": seats, **fields}
    ).map(lambda fields: Sentence(**fields))


sentences = st.recursive(
    clause("ESTIMATE COMINGOUT", target=seats, word=st.sampled_from([*ROLES, "ANY"]))
    | clause("DIVINED IDENTIFIED", target=seats, word=st.sampled_from(["HUMAN", "WEREWOLF", "ANY"]))
    | clause("DIVINATION GUARD VOTE ATTACK GUARDED VOTED ATTACKED", target=seats)
    | clause(
        "AGREE DISAGREE", word=st.sampled_from(["TALK", "WHISPER"]), day=numbers, entry=numbers
    ),
    lambda inner: (
        clause("REQUEST INQUIRE", target=seats, parts=st.tuples(inner))
        | clause("BECAUSE XOR", parts=st.tuples(inner, inner))
        | clause("AND OR", parts=st.lists(inner, min_size=2, max_size=4).map(tuple))
        | clause("NOT", parts=st.tuples(inner))
        | clause("DAY", day=numbers, parts=st.tuples(inner))
    ),
    max_leaves=8,
)


@given(sentences, st.integers(1, 15))
def test_printing_then_parsing_is_the_identity(sentence, speaker):
    assert parse(sentence.text(speaker), speaker) == sentence


def test_recorded_talk_is_printed_back_as_the_official_library_wrote_it():
    assert len(UTTERANCES) == 300
    assert [parse(text, 99).text(99) for text in UTTERANCES] == UTTERANCES


def test_implied_subjects():
    text = "BECAUSE (Agent[02] DAY 1 (DIVINED ANY HUMAN)) (REQUEST Agent[03] (NOT (VOTE ANY)))"
    subjects = [(clause.verb, clause.subject) for clause in parse(text, 7).clauses()]
    assert subjects == [
        ("BECAUSE", 7),
        ("DAY", 2),
        ("DIVINED", 2),
        ("REQUEST", 7),
        ("NOT", 3),
        ("VOTE", 3),
    ]


@pytest.mark.parametrize(
    ("loose", "usual"),
    [
        ("  VOTE   Agent[1] ", "VOTE Agent[01]"),
        ("Agent[02]VOTE Agent[00]", "Agent[02] VOTE ANY"),
        ("ESTIMATE Agent[99] FOX", "ESTIMATE Agent[99] FOX"),
        ("REQUEST (VOTE Agent[01])", "REQUEST ANY (VOTE Agent[01])"),
        ("REQUEST (Agent[03] VOTE Agent[01])", "REQUEST Agent[03] (VOTE Agent[01])"),
        ("AND (Skip)(Over)", "AND (Skip) (Over)"),
        ("OR (VOTE ANY)", "OR (VOTE ANY)"),
        ("NOT (VOTE ANY) stray (GUARD ANY))", "NOT (VOTE ANY)"),
        (" Over", "Over"),
    ],
)
def test_what_the_server_lets_through(loose, usual):
    assert parse(loose, 7).text(7) == usual


@pytest.mark.parametrize(
    "text",
    [
        "",
        "SKIP",
        "OVER",
        "VOTE Agent1",
        "ESTIMATE ANY HUMAN",
        "DIVINED ANY SEER",
        "INQUIRE (VOTE ANY)",
        "DAY ANY (VOTE ANY)",
        "Agent[01] Skip",
        "REQUEST(VOTE ANY)",
        "BECAUSE (VOTE ANY)",
        "XOR (VOTE ANY)",
        "NOT ((VOTE ANY)",
        "VOTE\nANY",
        "VOTE Agent[٣]",
        "VOTE Agent[2147483648]",
        None,
        b"Skip",
        [],
        "NOT (" * 101 + "Skip" + ")" * 101,
        "(" * 10**6,
        f"VOTE Agent[{'9' * 5000}]",
    ],
    ids=lambda text: repr(text)[:30],
)
def test_unreadable_text(text):
    assert parse(text, 1) is None


@given(
    st.sampled_from(UTTERANCES),
    st.integers(0, 60),
    st.integers(0, 4),
    st.text("() ANY[]0\t\n", max_size=4),
)
def test_damaged_text_is_refused_or_read_stably(text, at, cut, junk):
    sentence = parse(text[:at] + junk + text[at + cut :], 1)
    assert sentence is None or parse(sentence.text(1), 1) == sentence
