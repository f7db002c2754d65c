"""Footfall, rota and staff files, as spreadsheets save them."""

from datetime import date

import pytest

from goap import InputError
from shop_sim.config.days import Calendar
from shop_sim.config.shifts import ROLES, Shift
from shop_sim.csv_files.footfall import read_footfall
from shop_sim.csv_files.staffing import read_rota, read_staff

H = 3600


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (path := tmp_path / "sheet.csv").write_text(text, encoding=encoding)
        return path

    return save


def hours(footfall):
    return [(start / H, end / H, rate) for start, end, rate in footfall.intervals]


@pytest.mark.parametrize(
    "text",
    [
        "when,n\n2018-02-13 09:00,30\n2018-02-13 10:00,12.5\n",
        "2018-02-13T09:00:00Z,30\n2018-02-13T10:00:00+01:00,12.5\n",
        "Till report\n\nZeit;Kunden\n13.02.2018 09:00;30\n13.02.2018 10:00;12,5\nTotal;42,5\n",
        "sep=;\nwhen;n\n13/02/18 09:00;30\n13/02/18 10:00;12.5\n;\n",
        "date\ttime\tn\n2/13/2018\t9:00 AM\t30\n\t10:00 AM\t12.5\n",
        "id,when,takings,customers\n1,13 Feb 2018 9:00,7,30\n2,13 Feb 2018 10:00,8,12.5\n",
        'when,n,NA\n"Feb 13, 2018 10:00",12.5,1\n"Feb 13, 2018 09:00",30,1\n',
        "day,hour,n\nTue 2018-02-13,9,30\nTue 2018-02-13,10,12.5\n",
        "when,n\n43144.375,30\n43144.41666667,12.5\n",
        "when,n\n2018-02-13 09:00,10\n2018-02-13 09:00,20\n2018-02-13 10:00,12.5\n",
    ],
)
def test_one_footfall_however_it_is_saved(saved, text):
    footfall = read_footfall(saved(text))
    assert hours(footfall) == [(9, 10, 30), (10, 11, 12.5)]
    assert footfall.first_date == "2018-02-13"


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("09:00,10\n09:15,30\n10:00,0\n", [(9, 9.25, 40), (9.25, 10, 40)]),
        ("09:00,5\n10:00,0\n11:00,7\n", [(9, 10, 5), (11, 12, 7)]),
        ("23:00,5\n00:00,6\n", [(23, 24, 5), (24, 25, 6)]),
        ("10:00,6\n09:00,5\n", [(9, 10, 5), (10, 11, 6)]),
        ("09:00-10:00,5\n10:00 - 11:00,6\n", [(9, 10, 5), (10, 11, 6)]),
        ("Mon 09:00,5\nMon 10:00,6\nWed 09:00,7\n", [(9, 10, 5), (10, 11, 6), (57, 58, 7)]),
        ("2018-02-13 23:00,5\n2018-02-14,6\n", [(23, 24, 5), (24, 25, 6)]),
        ('09:00,"1,200"\n', [(9, 10, 1200)]),
    ],
)
def test_a_row_lasts_until_the_next_but_not_through_a_night_left_out(saved, rows, expected):
    assert hours(read_footfall(saved("time,count\n" + rows))) == expected


def test_one_day_is_picked_and_scaled(saved):
    file = saved("t,n\n2018-02-13 09:00,10\n2018-02-14 08:00,20\n")
    for day in ("2018-02-14", "14/02/2018", "Wednesday", "2"):
        footfall = read_footfall(file, day=day, scale=0.5)
        assert (footfall.first_date, hours(footfall)) == ("2018-02-14", [(8, 9, 10)])
    with pytest.raises(InputError, match="--day 2018-03-01: the file's days are from 2018-02-13"):
        read_footfall(file, day="2018-03-01")


def test_an_ambiguous_date_is_refused_until_the_order_is_given(saved):
    file = saved("t,n\n01/02/2018 09:00,10\n")
    with pytest.raises(InputError, match=r"line 2: the date '01/02/2018' is ambiguous.*--dates"):
        read_footfall(file)
    assert read_footfall(file, dates="dmy").first_date == "2018-02-01"
    assert read_footfall(file, dates="mdy").first_date == "2018-01-02"


def test_one_date_settles_the_order_of_the_rest(saved):
    file = saved("t,n\n12/02/2018 09:00,10\n13/02/2018 09:00,10\n")
    assert read_footfall(file).first_date == "2018-02-12"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("t,n\n09:00,-1\n", "line 2: expected a count of 0 or more"),
        ("t,n,stray\n09:00,n/a,1\n10:00,4,1\n", "line 2: expected a number, not 'n/a'"),
        ("t,n\n25:00,1\n10:00,4\n", "line 2: expected a time"),
        ("t;n\n09:00;1.200\n", "line 2: the number '1.200' is ambiguous"),
        ("t,n\n09:00,0\n", "the doors never open"),
        ("t,n\n09:00,1e9\n", "line 2: 1,000,000,000 an hour is over the limit"),
        ("t,n\n2018-01-01 09:00,1\n2028-01-01 09:00,1\n", "line 3: this is over 400 days"),
        ("t,n\n13/02/2018 09:00,1\n02/14/2018 09:00,1\n", "line 3: the dates here have the day"),
        ("t,n\n", "no row has both a time"),
        ("", "no rows"),
    ],
)
def test_a_bad_footfall_is_refused_by_its_line(saved, text, message):
    with pytest.raises(InputError, match=f"sheet.csv: .*{message}"):
        read_footfall(saved(text))


def test_a_rota_from_a_continental_spreadsheet(saved):
    text = (
        "Name;Day;Start;End;Break start;Break end;Wage (€);Roles\n"
        "Zoë;13.02.2018;22:00;06:00;01:00;01:30;14,50;Till, clean\n"
        "'=Al;;9:00;1:00 pm;;;;\n"
    )
    assert read_rota(saved(text, "cp1252")) == (
        Shift(
            name="Zoë",
            day="2018-02-13",
            start=22 * H,
            end=30 * H,
            break_start=25 * H,
            break_end=25.5 * H,
            wage=14.5,
            roles=("serve", "clean"),
        ),
        Shift(name="=Al", start=9 * H, end=13 * H, roles=ROLES),
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,start\nAl,9:00\n", "line 1: no column is headed 'end'"),
        ("name,start,end,wge\nAl,9:00,10:00,3\n", "line 1: .*did you mean 'wage'"),
        ("name,start,end\nAl,9:00,9:00\n", "line 2, end: the shift ends when it starts"),
        ("name,start,end,roles\nAl,9:00,10:00,serv\n", "line 2, roles: .*did you mean 'serve'"),
        ("name,start,end,roles\nAl,9:00,10:00,serve,clean\n", "line 2: more cells than headings"),
        ("name,start,end,break_start\nAl,9,17,12\n", "line 2, break_end: a break needs"),
        ("name,start,end,break_start,break_end\nAl,9,12,13,14\n", "not within the shift"),
        ("name,start,end,wage\nAl,9,12,-1\n", "line 2, wage: must be from 0"),
    ],
)
def test_a_bad_rota_is_refused_by_its_line_and_column(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_rota(saved(text))


@pytest.mark.parametrize(
    ("available", "day", "start", "end", "expected"),
    [
        ("", 0, 20, 28, True),
        ("09:00-17:00", 3, 9, 17, True),
        ("09:00-17:00", 3, 8, 12, False),
        ("mon-fri 9-17; sat", 4, 9, 12, True),
        ("mon-fri 9-17; sat", 4, 9, 18, False),
        ("mon-fri 9-17; sat", 5, 6, 15, True),
        ("mon-fri 9-17; sat", 6, 9, 12, False),
        ("Mon, Wed 9am to 1pm, Thu", 2, 9, 13, True),
        ("Mon, Wed 9am to 1pm, Thu", 1, 9, 13, False),
        ("weekends", 6, 9, 13, True),
        ("sat-mon", 1, 9, 13, False),
        ("fri 22:00-06:00", 5, 1, 5, True),
        ("2018-02-13 08:00-12:00", 1, 8, 11, True),
    ],
)
def test_when_someone_is_available(saved, available, day, start, end, expected):
    (member,) = read_staff(saved(f'name,available\nAl,"{available}"\n'))
    monday = Calendar(date(2018, 2, 12))
    assert member.is_available(monday, day, start * H, end * H) is expected


def test_nobody_is_on_the_staff_twice(saved):
    with pytest.raises(InputError, match="line 3, name: 'Al' is listed twice"):
        read_staff(saved("name,wage\nAl,3\nAl,4\n"))


@pytest.mark.parametrize(
    "text",
    [
        "time,2018-02-13,2018-02-14,Total\n09:00,30,5,35\n10:00,12,,12\n",
        "Store,3\n,,9am,10am\n1,13/02/2018,30,12\n2,14/02/2018,5,0\n",
        "date,hour,n\n2018-02-13,9-10,30\n2018-02-13,10-11,12\n2018-02-14,9-10,5\n",
        "date,time,n\n2018-02-13,0900,30\n2018-02-13,1000,12\n2018-02-14,900,5\n",
        "year,month,day,hour,n\n2018,2,13,9,30\n2018,2,13,10,12\n2018,2,14,9,5\n",
        "a,b,n\n2018-02-13 00:00,09:00,30\n2018-02-13 00:00,10:00,12\n2018-02-14 00:00,09:00,5\n",
        "t,store,n\n2018-02-13 09:00,1,30\n2018-02-13 10:00,1,12\n2018-02-14 09:00,1,5\n",
        "t,discount,visits\n2018-02-13 09:00,1,30\n2018-02-13 10:00,1,12\n2018-02-14 09:00,1,5\n",
    ],
)
def test_one_footfall_however_it_is_laid_out(saved, text):
    footfall = read_footfall(saved(text))
    assert hours(footfall) == [(9, 10, 30), (10, 11, 12), (33, 34, 5)]
    assert footfall.first_date == "2018-02-13"


def test_counts_are_not_taken_for_hours_when_the_times_cannot_be_read(saved):
    with pytest.raises(InputError, match=r"line 2: expected a time such as 09:30, not '0\.375'"):
        read_footfall(saved("time,n\n0.375,10\n0.417,12\n"))


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("name,date,start,end\nAl,2018-02-13,9,17\n", ["2018-02-13"]),
        ("Name,Day,Date,Start time,End time\nAl,Tue,13 Feb 2018,9,17\n", ["2018-02-13"]),
        ("name,day,start,end\nAl,mon-wed; sat,9,17\n", ["mon", "tue", "wed", "sat"]),
    ],
)
def test_the_days_of_a_rota(saved, text, days):
    assert [shift.day for shift in read_rota(saved(text))] == days


def test_nine_to_five_is_not_taken_for_twenty_hours(saved):
    with pytest.raises(InputError, match="line 2, end: the time '5' is ambiguous; write 5pm"):
        read_rota(saved("name,start,end\nAl,9,5\n"))
    with pytest.raises(InputError, match="available: the time '5:30' is ambiguous"):
        read_staff(saved("name,available\nAl,mon 9-5:30\n"))
    assert read_rota(saved("name,start,end\nAl,22,6\n"))[0].end == 30 * H


def test_names_that_look_the_same_are_one_person(saved):
    rota = read_rota(saved("name,start,end\nZoë M,9,10\nZoe\u0308\xa0M,11,12\nZoë  M,13,14\n"))
    assert {shift.name for shift in rota} == {"Zoë M"}


@pytest.mark.parametrize("day", ["13 Feb 2018", "February 13, 2018", "13-Feb-18"])
def test_someone_may_be_available_on_a_date_with_its_month_spelt(saved, day):
    (member,) = read_staff(saved(f'name,available\nAl,"{day} 09:00-12:00; sat"\n'))
    assert [(each.day, each.end / H) for each in member.available] == [
        ("2018-02-13", 12),
        ("sat", 24),
    ]
