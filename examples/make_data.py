"""Writes `data/`. All of it is made up, from a fixed seed: no row describes anything real."""

import csv
from pathlib import Path

import numpy as np

import clang_dsl

DATA = Path(__file__).with_name("data")
TOPICS = {
    "garden": "soil compost seedlings tomatoes watering pruning roses mulch weeds frost beds",
    "baking": "flour dough yeast oven butter knead crust sugar loaf proof starter",
    "cycling": "chain gears brakes saddle tyres climb helmet pedals frame puncture route",
}
REMARKS = (
    """The parcel arrived a week late
    Delivery took far longer than promised
    The courier left the parcel out in the rain
    Tracking said delivered, but no parcel had arrived
    The courier missed two delivery slots
    The box arrived crushed after a slow delivery""",
    """The battery is flat within two hours
    Charging takes all night
    The battery no longer holds a charge
    The charger gets hot, and the battery drains anyway
    After a month the charging cable came loose
    I have to recharge the battery twice a day""",
    """The sound is clear, with deep bass
    Music sounds warm even at low volume
    Voices are crisp and the bass never booms
    I hear details in music that I had missed
    Rich sound at any volume
    The treble is clean, and the bass suits all my music""",
    """Support answered my email the same day
    I am still waiting for my refund
    Customer support kept me on hold for a refund
    The refund came once I had emailed support
    A helpful agent from support sorted out the warranty
    The agent refused a refund under the warranty""",
)
FILLER = "today week tried better needs morning plan small next good"


def write(name, header, rows):
    with (DATA / name).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerows([header, *rows])


def cars(rng):
    kinds = {"City": (70, 1000, 5), "Family": (140, 1550, 7.5), "Sport": (330, 1450, 11)}
    rows = [
        [f"{kind} {number}", *(np.array(usual) * rng.normal(1, 0.06, 3)).round(1)]
        for number in range(1, 9)
        for kind, usual in kinds.items()
    ]
    write("x.csv", ["model", "power", "weight", "consumption"], rows)


def customers(rng):
    segments = [(24, 28e3, 14, "free"), (58, 41e3, 3, "basic"), (41, 92e3, 9, "pro")]
    rows = []
    for number, segment in enumerate(rng.choice(3, 300, p=[0.45, 0.35, 0.2]), 1):
        age, income, visits, plan = segments[segment]
        row = [
            round(rng.normal(age, 5)),
            round(income * rng.lognormal(0, 0.15), -2),
            rng.poisson(visits),
            plan if rng.random() < 0.85 else rng.choice(["free", "basic", "pro"]),
            rng.choice(["north", "south", "east", "west"]),
        ]
        rows.append([f"C{number:04}", *("" if rng.random() < 0.01 else cell for cell in row)])
    write("customers.csv", ["customer", "age", "income", "visits", "plan", "region"], rows)


def months(rng):
    """Two months of a shop's customers. A few of July's are of a kind that June never saw."""
    kinds = [
        (25, 28e3, 14, 22, "free", 0.35),
        (60, 41e3, 3, 55, "basic", 0.1),
        (42, 92e3, 9, 140, "pro", 0.05),
        (35, 45e3, 45, 400, "pro", 0),
    ]
    header = ["customer", "age", "income", "visits", "spend", "plan", "churned"]
    for name, first, counts in (("june", 1, [270, 200, 130, 0]), ("july", 601, [80, 70, 47, 3])):
        rows = []
        for number, kind in enumerate(rng.permutation(np.repeat(range(4), counts)), first):
            age, income, visits, basket, plan, churn = kinds[kind]
            visits = 1 + rng.poisson(visits)
            rows.append([
                f"C{number:04}",
                max(18, round(rng.normal(age, 6))),
                int(round(income * rng.lognormal(0, 0.2), -2)),
                visits,
                round(visits * basket * rng.lognormal(0, 0.25)),
                plan if rng.random() < 0.8 else rng.choice(["free", "basic", "pro"]),
                "yes" if rng.random() < churn else "no",
            ])  # fmt: skip
        known = len(header) - (name == "july")  # July's churn is yet to come
        write(f"{name}.csv", header[:known], [row[:known] for row in rows])


def expression(rng):
    tissues = rng.permutation(["liver", "muscle"] * 9)
    treated = rng.permutation([0, 1] * 9)
    samples = [f"S{number:02}" for number in range(1, 19)]
    is_liver = np.where(tissues == "liver", 1, -1)
    patterns = np.array([is_liver, -is_liver, 2 * treated - 1, 1 - 2 * treated, 0 * treated])
    module = rng.choice(5, 400, p=[0.16, 0.14, 0.11, 0.09, 0.5])
    levels = rng.normal(7, 1.2, (400, 1)) + patterns[module] + rng.normal(0, 0.5, (400, 18))
    rows = [[f"gene{number:03}", *row] for number, row in enumerate(rng.poisson(2**levels), 1)]
    write("counts.csv", ["gene", *samples], rows)
    sheet = zip(samples, tissues, np.where(treated, "drug", "control"), strict=True)
    write("samples.csv", ["sample", "tissue", "treatment"], sheet)


def tolls(rng):
    """Squared distances with a few long detours, which no set of points could have."""
    places = np.repeat([[0, 0], [6, 1], [3, 6]], 5, axis=0) + rng.normal(0, 1.2, (15, 2))
    costs = ((places[:, None] - places) ** 2).sum(axis=2)
    detours = np.triu((costs < 12) & (rng.random(costs.shape) < 0.25), 1)
    costs = (costs + 22 * (detours | detours.T)).round(1)
    names = [f"{side} {number}" for side in ("West", "East", "North") for number in range(1, 6)]
    write("tolls.csv", ["", *names], [[name, *row] for name, row in zip(names, costs, strict=True)])


def sequences(rng):
    def mutated(sequence, rate):
        return np.where(rng.random(240) < rate, rng.choice(list("ACGT"), 240), sequence)

    ancestor, records = rng.choice(list("ACGT"), 240), []
    for place in ("lake", "river", "marsh"):
        clade = mutated(ancestor, 0.12)
        for branch in "AB":
            stem = mutated(clade, 0.05)
            records += [f">{place}_{branch}{n}\n{''.join(mutated(stem, 0.04))}\n" for n in (1, 2)]
    (DATA / "strains.fasta").write_text("".join(records))
    names = [record[1:].split()[0] for record in records]
    rows = [[it, "duck" if "_A" in it else "heron", rng.integers(2005, 2025)] for it in names]
    write("isolates.csv", ["strain", "host", "year"], rows)


def notes(rng):
    rows = []
    for number, topic in enumerate(rng.choice(list(TOPICS), 45), 1):
        stray = TOPICS[rng.choice(list(TOPICS))].split()
        words = [*rng.choice(TOPICS[topic].split(), 12), *rng.choice(FILLER.split() + stray, 5)]
        rows.append([f"note {number}", " ".join(rng.permutation(words))])
    write("notes.csv", ["note", "body"], rows)


def reviews(rng):
    """Each has two remarks on one subject, and some have a third on another."""
    subjects, rows = [text.strip().split("\n") for text in REMARKS], []
    for subject in rng.choice(4, 240, p=[0.34, 0.28, 0.22, 0.16]):
        remarks = list(rng.choice(subjects[subject], 2, replace=False))
        remarks += [rng.choice(subjects[rng.choice(4)])] * (rng.random() < 0.2)
        text = ". ".join(dict.fromkeys(it.strip() for it in remarks))
        stars = int(np.clip(round(rng.normal([2.2, 1.8, 4.5, 3][subject], 0.8)), 1, 5))
        rows.append([rng.choice(["web", "app"]), stars, f"{text}."])
    write("reviews.csv", ["channel", "stars", "review"], rows)


def cells(rng):
    """Nine types of cell, each with four marker genes."""
    kinds = rng.choice(9, 900, p=np.arange(5, 14) / 81)
    rates = np.where(kinds[:, None] == np.arange(36) // 4, 9, 0.6) * rng.lognormal(0, 0.3, (900, 1))
    write("cells.csv", [f"gene{number:02}" for number in range(1, 37)], rng.poisson(rates))


def demand(rng):
    hours = np.arange(24)
    peaks = [[(7.5, 1.2), (19, 2.2)], [(13, 3.5)], [(12.5, 1.1), (20, 1.4)], [(2, 2.5)]]
    rows = []
    for number, kind in enumerate(rng.choice(4, 160, p=[0.4, 0.3, 0.2, 0.1]), 1):
        shift, height = rng.normal(0, 0.5), rng.lognormal(0.7, 0.15)
        load = sum(np.exp(-(((hours - at - shift) / width) ** 2) / 2) for at, width in peaks[kind])
        rows.append([f"meter {number}", *(0.5 + height * load + rng.normal(0, 0.1, 24)).round(2)])
    write("demand.csv", ["meter", *(f"{hour:02}:00" for hour in hours)], rows)


def shapes(rng):
    """A ring around a blob, and an arc beside them."""
    turn, bend = rng.uniform(0, 2 * np.pi, 400), rng.uniform(-1.1, 1.1, 250)
    ring, arc = 3 * np.c_[np.cos(turn), np.sin(turn)], 5.5 * np.c_[np.cos(bend), np.sin(bend)]
    points = np.vstack([ring, arc, rng.normal(0, 0.45, (150, 2))]) + rng.normal(0, 0.17, (800, 2))
    write("shapes.csv", ["x", "y"], rng.permutation(points).round(2))


def tremors(rng):
    rows = []
    for lat, lon, slope, count in (
        (-14, 167, -0.4, 120),
        (-19, 179, 0.3, 90),
        (-28, 184, 0.3, 130),
    ):
        along, across = rng.normal(0, 2, count), rng.normal(0, 0.7, count)
        east = (lon + slope * along + across + 180) % 360 - 180
        rows += np.c_[lat + along, east, 150 * np.exp(-0.6 * across)].round(2).tolist()
    write("tremors.csv", ["lat", "lon", "depth"], rows)


def imports(rng):
    """A shop's modules. Packages use those below them, but for three imports."""
    modules = {
        "web": "routes views forms session",
        "jobs": "nightly reminders",
        "orders": "cart checkout returns history",
        "billing": "invoices tax payments",
        "stock": "items warehouse",
        "db": "models queries pool",
        "utils": "dates money log",
    }
    uses = {
        "web": "orders billing utils",
        "jobs": "orders stock",
        "orders": "billing stock db utils",
        "billing": "db utils",
        "stock": "db",
        "db": "utils",
    }
    rows = [
        ["utils.money", "billing.tax"],
        ["utils.log", "web.session"],
        ["db.models", "orders.cart"],
    ]
    for package, names in modules.items():
        own = [f"{package}.{name}" for name in names.split()]
        rows += [[own[at], own[rng.integers(at + 1, len(own))]] for at in range(len(own) - 1)]
        for other in uses.get(package, "").split():
            rows += [[it, f"{other}.{rng.choice(modules[other].split())}"] for it in own]
    write("imports.csv", ["source", "target"], sorted([f"shop.{it}" for it in row] for row in rows))


def suppliers(rng):
    owners = "Halden Orrin Tessel Marlowe Quillon Brask Fenwold Ivetta Corvane Dunmere".split()
    trades = ["Marine Supply", "Bakery", "Electronics", "Timber", "Logistics"]
    streets = ["Dock Road", "Mill Lane", "Station Street", "Orchard Avenue"]
    towns = ["Ashby", "Brookton", "Carrow", "Denholm"]
    rows = []
    for at in range(40):
        name, town = f"{owners[at % 10]} {trades[(at + at // 10) % 5]}", rng.choice(towns)
        street = f"{rng.integers(1, 200)} {rng.choice(streets)}"
        short = street.replace("Road", "Rd").replace("Street", "St.").replace("Avenue", "Ave")
        copies = [
            [f"{name.upper()} LTD", short, town],
            [name[:3] + name[4:], street, ""],
            [f"{name} Co.", "", town],
            [name[:-3] + name[-2] + name[-3] + name[-1], short, town],
        ]
        rows += [[name, street, town], *rng.permutation(copies)[: rng.choice([0, 0, 0, 1, 2])]]
    write("suppliers.csv", ["name", "street", "town"], rng.permutation(rows).tolist())


if __name__ == "__main__":
    DATA.mkdir(exist_ok=True)

    tables = cars, customers, months, expression, tolls, cells, demand, shapes, tremors
    for make in (*tables, sequences, notes, reviews, imports, suppliers):
        make(np.random.default_rng(0))
    clang_dsl.run_file(DATA.with_name("19-steering.cdot")).save(DATA / "segments.model")
