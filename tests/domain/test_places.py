import pytest

from facturas.domain import places


@pytest.mark.parametrize(
    ("address", "spanish_id", "place"),
    [
        ("Calle Mayor 3 / 28013 Madrid", False, "ES"),
        ("Calle Triana 5 / 35002 Las Palmas de Gran Canaria", False, "IC"),
        ("C/ Real, 2 / 38670 Armeñime", True, "IC"),
        ("C/ Real, 2 / 38670 Armeñime / España", False, "IC"),
        ("C/ Real, 2 / 38670 Armeñime", False, None),
        ("Paseo Revellín 1, 51001 Ceuta", True, "EA"),
        ("Calle Real 4 / Santa Cruz de Tenerife (España)", True, "IC"),
        ("4 rue de Nantes / 35000 Rennes / France", False, "FR"),
        ("4 rue de Nantes / 35000 Rennes", False, None),
        ("Damrak 1 / 1012 LG Amsterdam", False, "NL"),
        ("Dorpsstraat 1, 7431 AB Diepenveen Países Bajos", False, "NL"),
        ("500 Main St / Austin, TX 78701", False, "US"),
        ("1 High St / Belfast BT1 1AA / Northern Ireland", False, "GB"),
        ("Av. Juárez 4 / 44100 Guadalajara, México", False, "MX"),
        ("País: Suiza", False, "CH"),
        ("Avda. de Portugal 12 / 37004 Salamanca", True, "ES"),
        ("C/ Islas Canarias 35 / 46023 Valencia", True, "ES"),
        ("Francia, 3 / 28943 Fuenlabrada", True, "ES"),
        ("Calle Melilla, 7", True, None),
        ("Tenerife, 12", True, None),
        ("Cliente: 35012 / Tel. 35012", True, None),
        ("Mar, Sol y Arena", False, None),
    ],
)
def test_where_an_address_is(address, spanish_id, place):
    assert places.of_address(address.split(" / "), spanish_id) == place


def test_every_place_is_in_one_group():
    def groups(place):
        return place in places.SPAIN, places.in_other_eu_state(place), places.outside_eu(place)

    assert [groups(p).index(True) for p in ("IC", "GR", "EU", "GB", "ZZ")] == [0, 1, 1, 2, 2]
    assert not any(groups(None))
