"""What the name of a column says about its role."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


#: A column whose name ends so identifies something, whatever it holds.
KEYS = _set("# id ids identifier uuid guid zip zipcode postcode responseid respondentid")
#: Distinct whole numbers under these names are serial numbers.
SERIALS = _set(
    "no nr num number index idx row rownames rowid obs key code serial sku sample subject patient"
    " participant respondent case customer user student account item record gene probe entrez point"
    " person individual employee member client product store school"
)
#: Whole numbers are codes under these names, and under a thing's name with a number: InvoiceNo.
CODES = _set("zip postal plz fips ssn ean upc gtin isbn barcode sku mrn imei msisdn")
THINGS = SERIALS | _set(
    "invoice order stock ticket card transaction area country region state policy claim loan"
    " contract booking receipt encounter admission device session badge roll registration part"
)
PHONES = _set("phone telephone tel mobile fax")
#: Names for a column of names.
LABELS = KEYS | _set(
    "name names label labels title string strings word words text term gene genes probe symbol"
    " sample samples city country state region company customer vendor supplier product item"
    " species taxon person author address sequence entity organization organisation value surname"
    " firstname lastname fullname email brand document description nom nombre employer"
    " manufacturer university institution affiliation merchant payee client employee artist keyword"
    " query occupation location category companies vendors suppliers customers products cities"
    " countries authors keywords"
)
#: Whole numbers under one of these words alone say who or what a row is about.
OWNERS = _set(
    "customer cust client user account acct member patient subject subj participant respondent"
    " person employee student household store shop product vendor supplier invoice kunde cliente"
)
CLASSES = _set(
    "class classes label labels target truth klasse classe clase"
    " outcome diagnosis species cultivar variety cluster churn exited survived"
)
#: Things that a survey also asks people to rate.
RATED = _set("variety brand colour color product store shop status")
CATEGORIES = _set(
    "region channel zone district state province county country department dept branch site"
    " sex gender race ethnicity religion nationality marital occupation industry sector origin"
    " type kind category group segment status brand colour color batch plate treatment pclass genre"
)
#: With one of these words a name is that of an amount: pupils_per_class, years_in_state.
AMOUNTS = _set("per n no nr num number count total sum avg mean of in to by since last this same")
#: Years under these names are years, though other numbers are not.
YEARS = _set(
    "year yr yob yyyy fy season vintage cohort wave period date built founded established born"
    " died hired joined since released published graduated"
    " jahr año ano anio année annee anno jaar år rok"
)
CALENDAR = {"month": 12, "quarter": 4, "weekday": 7, "dayofweek": 7, "dayofmonth": 31}
#: The columns that Qualtrics, SurveyMonkey, LimeSurvey, Prolific and KoboToolbox add.
SURVEY_MARKS = _set(
    "responseid responseset recordeddate durationinseconds distributionchannel userlanguage"
    " recipientemail externalreference externaldatareference locationlatitude collectorid"
    " submitdate datesubmitted lastpage startlanguage submissiontime validationstatus"
    " totalapprovals"
)
SURVEY_COLUMNS = SURVEY_MARKS | _set(
    "startdate enddate status responsetype ipaddress progress finished recipientlastname"
    " recipientfirstname locationlongitude locationaccuracy emailaddress seed datestamp"
    " datestarted datelastaction interviewtime totaltime index qrecaptchascore qtotalduration"
    " timetaken"
)
SURVEY_TIMERS = r".*(?:(?:First|Last) Click|Page Submit|Click Count)$|.*_DO(?:_|$)|Q_Relevant"
MOMENTS = _set("date datetime timestamp dob birthdate birthday")
SPANS = _set("to since until days ytd")  # "sales to date" is an amount
EVENTS = _set("created updated modified joined signup registered hired opened closed shipped")
TIMES = EVENTS | _set("at on time ts epoch start end login seen")
CHROMOSOMES = _set("chr chrom chromosome seqnames")
GENOME_PLACES = CHROMOSOMES | _set("start end strand length width")
DIRECTED = (
    ("source", "target"),
    ("from", "to"),
    ("src", "dst"),
    ("tail", "head"),
    ("importer", "imported"),
    ("caller", "callee"),
)
UNDIRECTED = (("node1", "node2"), ("nodea", "nodeb"))
WEIGHTS = _set("weight weights value count strength similarity score w correlation freq frequency")
DISTANCES = _set("distance distances dist dissimilarity")
LENGTHS = DISTANCES | _set(
    "km kms kilometre kilometres kilometer kilometers miles mileage mi metres meters length len"
)
#: A length to some, and an amount of traffic to others.
EFFORTS = _set("cost time duration minutes mins hours seconds d m latency delay price fare")
PAIR_PARTS = _set("a b i j u v row col column first second left right user item doc term word")
NUMBERINGS = ("id", "no", "nr", "num", "nbr", "number", "code", "key", "ref")
ROLE_WORDS = KEYS | CODES | PHONES | OWNERS | CLASSES | CATEGORIES | YEARS | _set("cod unnamed")
WORD, HUMP = re.compile(r"[^\W_]+|#"), re.compile(r"(?<=[a-z])(?=[A-Z])")


@lru_cache(maxsize=8)  # a name is asked about several times in a row
def words(name: str) -> list[str]:
    """customerID, customer_id and "Customer ID" all give customer, id."""
    return WORD.findall(HUMP.sub(" ", name).lower())


def last_word(name: str) -> str:
    found = words(name.removesuffix("_input"))
    return found[-1] if found else ""


def squeezed(name: str) -> str:
    return "".join(words(name))


def is_heading(cell: str) -> bool:
    """Whether it heads a column of names: "city" and "Company Name", but not "Kansas City"."""
    ending = last_word(cell)
    return ending in (LABELS if " " not in cell else ("name", "names", "id", "title"))


def names_code(name: str) -> bool:
    """Zip Code, account_number, customerid or id_store; or the old index of a pandas frame."""
    subject, numbered = _subject(name)
    if words(name)[:1] == ["id"] or re.fullmatch(r"Unnamed: 0(\.\d+)?", name):
        return True
    is_coded = bool(re.search(r"\bcode$|. cod$", " ".join(words(name))))
    is_coded &= AMOUNTS.isdisjoint(words(name))
    is_coded |= bool(re.search(r"(?i)\b(zip|post(al)?) ?code\b.*\?", name))  # asked in a survey
    return subject in CODES or (numbered and subject in THINGS | OWNERS) or is_coded


def may_name_role(name: str) -> bool:
    """False if no rule about codes, classes, categories or years can match the name."""
    found = words(name)
    is_numbered = any(word.endswith(("year", *NUMBERINGS)) for word in found)
    return is_numbered or not ROLE_WORDS.isdisjoint(found) or "".join(found) in ROLE_WORDS


def names_kind(name: str, kinds: frozenset[str]) -> bool:
    """Whether the name ends in one of the `kinds`, perhaps as "region code", and is no amount."""
    found = words(name)
    found = found[:-1] if found[-1:] in (["code"], ["cod"], ["cd"]) else found
    return bool(found) and found[-1] in kinds and AMOUNTS.isdisjoint(found)


def names_classes(name: str) -> bool:
    """Species or true_label, but not travel_class: words under such a name are the answer."""
    found = set(words(name)) - {"name", "true", "ground", "actual", "known"}
    return bool(found) and found <= CLASSES


def names_year(name: str) -> bool:
    """Year, YearBuilt or gradyear; the values must still show that it is one."""
    return any(word in YEARS or word.endswith("year") for word in words(name))


def names_length(name: str) -> bool:
    return not LENGTHS.isdisjoint(words(name))


def survey_columns(names: Sequence[str]) -> list[int]:
    """The columns that a survey tool added, if enough of them show that one wrote the table."""
    known = [squeezed(name) for name in names[:30]]  # they come first, but for KoboToolbox's
    known += [squeezed(name) for name in names[30:][-12:]]
    marks = len(SURVEY_MARKS.intersection(known))  # each counts twice
    if not marks or marks + len(SURVEY_COLUMNS.intersection(known)) < 4:
        return []
    own = (squeezed(name) in SURVEY_COLUMNS or re.match(SURVEY_TIMERS, name) for name in names)
    return [column for column, is_own in enumerate(own) if is_own]


def names_phone(name: str) -> bool:
    return _subject(name)[0] in PHONES


def _subject(name: str) -> tuple[str, bool]:
    """The last word before an ending such as "number", and whether there is such an ending."""
    stem, endings = re.subn(f" ?({'|'.join(NUMBERINGS)})$", "", " ".join(words(name)))
    last = last_word(name)
    return (last, False) if last in CODES else (stem.rpartition(" ")[2], bool(endings))


def names_ends(names: Sequence[str]) -> bool:
    """Whether two names say that the columns are the ends of edges."""
    return tuple(map(squeezed, names)) in DIRECTED + UNDIRECTED


def names_pair(names: Sequence[str]) -> bool:
    """Whether two names are like gene1 and gene2, or row and column."""
    if len(names) != 2:
        return False
    first, second = map(squeezed, names)
    twins = len(first) > 2 and first[:-1] == second[:-1] and first[-1] + second[-1] in ("12", "ab")
    return twins or names_ends(names) or all(last_word(n) in PAIR_PARTS | KEYS for n in names)


def is_coordinate(name: str) -> bool:
    """x, y, a, f1 or value: a measurement, even if it happens to run 1, 2, 3."""
    return re.fullmatch(r"[a-hj-mo-z]\d*|values?", name.lower()) is not None
