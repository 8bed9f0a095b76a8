"""Prints a synthetic table as CSV, to try rocwood on. No row describes anyone or anything real.

payments   card payments, about 3% of them fraud             label: fraud
screening  several clinic visits for each patient            label: disease   groups: patient
sightings  where a species was recorded, among random sites  label: recorded
survey     the same landscape, with true presence            label: present
loans      loans in order of date, as the economy wanders    label: default   time: date
sample     every bad loan and a part of the good ones        label: default   weights: stands_for

Another --seed gives new rows from the same source.
"""

import argparse
import csv
import datetime as dt
import itertools
import math
import signal
import sys
from collections.abc import Callable, Iterator
from random import Random

Row = dict[str, str | float]

SHOPS = ["grocery", "fuel", "restaurant", "clothing", "travel", "electronics", "gift cards"]
COVERS = ["forest", "scrub", "grassland", "farmland", "town"]


def happens(random: Random, log_odds: float) -> bool:
    return random.random() < 1 / (1 + math.exp(-log_odds))


def measured(random: Random, value: float, missing: float) -> str | float:
    """The value, or an empty cell in that share of calls."""
    return "" if random.random() < missing else value


def payments(random: Random) -> Iterator[Row]:
    for number in itertools.count(1):
        fraud = random.random() < 0.03
        # A quarter of frauds pass for ordinary payments, and a few honest ones look odd.
        odd = random.random() < (0.75 if fraud else 0.01)
        shop = random.choices(SHOPS, [1, 2, 1, 3, 4, 7, 5] if odd else [9, 5, 6, 4, 2, 2, 1])[0]
        online = random.random() < (0.8 if odd else 0.3)
        spend = random.gauss(4.7 if odd else 3.4, 0.9) + (shop in ("travel", "electronics"))
        distance = random.lognormvariate(4.0 if odd else 2.0, 1.3)
        yield {
            "payment_id": f"SYN-{number:07}",
            "amount": round(math.exp(spend), 2),
            "shop": shop,
            "channel": "online" if online else random.choice(["chip", "contactless"]),
            "hour": int(random.gauss(2, 5) if odd else random.gauss(14, 4)) % 24,
            "km_from_home": measured(random, round(distance, 1), 0.3 if online else 0.02),
            "payments_last_day": int(random.expovariate(1 / (5 if odd else 2))),
            "account_days": int(random.expovariate(1 / (500 if fraud else 1200))),
            "new_device": "yes" if online and random.random() < (0.6 if fraud else 0.08) else "no",
            "fraud": "yes" if fraud else "no",
        }


def screening(random: Random) -> Iterator[Row]:
    """A patient's visits resemble each other, so figures that ignore `patient` are too good."""
    for number in itertools.count(1):
        age = random.randint(40, 85)
        smoker = random.random() < 0.25
        disease = happens(random, -2.0 + 0.04 * (age - 60) + 0.8 * smoker)
        marker = random.gauss(1.0 + 0.8 * disease, 0.5)
        pressure = random.gauss(125 + 9 * disease, 14)
        weight = random.gauss(78 - 4 * disease, 13)
        for _ in range(random.randint(2, 6)):
            yield {
                "patient": f"SYN-{number:05}",
                "age": age,
                "smoker": "yes" if smoker else "no",
                "marker": measured(random, round(random.lognormvariate(marker, 0.1), 2), 0.04),
                "blood_pressure": round(random.gauss(pressure, 4)),
                "weight_kg": round(random.gauss(weight, 0.8), 1),
                "disease": "yes" if disease else "no",
            }


def sites(random: Random) -> Iterator[tuple[Row, bool]]:
    """Random sites, and whether the species lives there. It likes cool, wet woodland."""
    while True:
        elevation = random.triangular(0, 2400, 400)
        temperature = random.gauss(15 - 0.006 * elevation, 1.5)
        rain = random.gauss(800 + 0.3 * elevation, 220)
        cover = random.choices(COVERS, [6, 3, 4, 5, 1])[0]
        habitat = -0.3 * (temperature - 8) ** 2 + (rain - 1100) / 90 + 3 * (cover == "forest")
        site: Row = {
            "elevation_m": round(elevation),
            "temperature_c": round(temperature, 1),
            "rain_mm": round(rain),
            "slope_degrees": round(random.uniform(0, 8 + elevation / 80), 1),
            "cover": cover,
        }
        yield site, happens(random, habitat - 1)


def sightings(random: Random) -> Iterator[Row]:
    """A 0 means only that nobody looked: many of those sites hold the species."""
    landscape = sites(random)
    while True:
        recorded = random.random() < 0.08
        site = next(site for site, present in landscape if present or not recorded)
        yield site | {"recorded": int(recorded)}


def survey(random: Random) -> Iterator[Row]:
    return (site | {"present": int(present)} for site, present in sites(random))


def loan(random: Random, economy: float) -> Row:
    region = random.choices(["north", "south", "coast"], [5, 3, 2])[0]
    income = random.lognormvariate(10.5 + economy - 0.3 * (region == "coast"), 0.4)
    debt = random.lognormvariate(9.2, 0.7)
    late = int(random.expovariate(1.2))
    default = happens(random, 1.6 * math.log(debt / income) + 0.7 * late - 0.8)
    return {
        "region": region,
        "income": round(income),
        "debt": round(debt),
        "late_payments": late,
        "years_at_address": int(random.expovariate(1 / 6)),
        "default": "yes" if default else "no",
    }


def loans(random: Random) -> Iterator[Row]:
    economy = 0.0
    for day in itertools.count():
        economy = 0.99 * economy + random.gauss(0, 0.015)
        for _ in range(random.randint(10, 22)):
            yield {"date": str(dt.date(2022, 1, 1) + dt.timedelta(day))} | loan(random, economy)


def sample(random: Random) -> Iterator[Row]:
    """Good loans were sampled thinly, and those that had no late payment more thinly still."""
    while True:
        row = loan(random, 0)
        weight = 1 if row["default"] == "yes" else 2 if row["late_payments"] else 8
        if random.random() * weight < 1:
            yield row | {"stands_for": weight}


TABLES: dict[str, tuple[Callable[[Random], Iterator[Row]], int]] = {
    "payments": (payments, 20_000),
    "screening": (screening, 6_000),
    "sightings": (sightings, 5_000),
    "survey": (survey, 5_000),
    "loans": (loans, 12_000),
    "sample": (sample, 5_000),
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("table", choices=TABLES)
    parser.add_argument("--rows", type=int, help="default: 5,000 to 20,000, by table")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if arguments.rows is not None and arguments.rows < 1:
        parser.error("--rows must be at least 1")

    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # end quietly when piped into head
    make_rows, usual_rows = TABLES[arguments.table]
    rows = make_rows(Random(f"{arguments.table} {arguments.seed}"))
    writer = csv.writer(sys.stdout, lineterminator="\n")
    for number, row in enumerate(itertools.islice(rows, arguments.rows or usual_rows)):
        if number == 0:
            writer.writerow(row.keys())
        writer.writerow(row.values())


if __name__ == "__main__":
    main()
