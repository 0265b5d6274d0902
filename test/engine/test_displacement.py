"""Each rule of displacement, on a few columns. Walls are rows of i, j, bottom, top and soil."""

import pytest

from soilsim_core._engine.testing import ColumnFixture

AROUND = [(i, j) for i in (-1, 0, 1) for j in (-1, 0, 1) if i or j]


def ring(distance, *but):
    """Steel too tall to pass, in every direction but those given."""
    return [[i * distance, j * distance, -9, 50, 0] for i, j in AROUND if (i, j) not in but]


def outcomes(terrain, walls, stage, half_size=5):
    results = []
    for seed in range(100):
        columns = ColumnFixture(half_size, terrain, walls, seed)
        stage(columns)
        result = columns.terrain(), columns.loaded_walls()
        if result not in results:
            results.append(result)
    return sorted(results)


# A gap from 10 to 14 that holds 10 of soil, 6 too many. The only way out is towards +i.
SQUEEZED = [[0, 0, 8, 10, 10], [0, 0, 14, 16, 0]]
FULL = [0, 0, 8, 10, 4]


def squeeze(*walls):
    [result] = outcomes([], SQUEEZED + ring(1, (1, 0)) + list(walls), ColumnFixture.displace_body_soil)
    return result


class TestSoilOnABody:
    def test_goes_to_the_terrain_in_any_direction_where_there_is_no_layer(self):
        assert outcomes([], SQUEEZED, ColumnFixture.displace_body_soil) == [
            ([[i, j, 6]], [FULL]) for i, j in AROUND
        ]

    def test_goes_under_one_layer_that_is_above_its_floor(self):
        assert squeeze([1, 0, 11, 20, 0]) == ([[1, 0, 6]], [FULL])

    def test_goes_under_one_layer_without_room_and_is_moved_again_as_terrain(self):
        walls = [[0, 0, 0, 1, 9], [0, 0, 4, 6, 0], [1, 0, 2, 20, 0], *ring(1, (1, 0)), *ring(2, (1, 0))]
        walls += [[2, j, -9, 50, 0] for j in (-1, 1)] + [[1, j, -9, 50, 0] for j in (-2, 2)]
        columns = ColumnFixture(5, [], walls, seed=0)
        columns.displace_body_soil()
        assert columns.terrain() == [[1, 0, 6]]
        columns.displace_terrain()
        assert dict(((i, j), height) for i, j, height in columns.terrain())[1, 0] == 2

    def test_goes_on_top_of_one_layer_that_is_below_its_ceiling(self):
        assert squeeze([1, 0, 9, 12, 0]) == ([], [FULL, [1, 0, 9, 12, 6]])

    def test_goes_on_top_of_one_layer_that_already_carries_soil(self):
        assert squeeze([1, 0, 9, 12, 30]) == ([], [FULL, [1, 0, 9, 12, 36]])

    def test_is_stopped_by_one_layer_that_spans_its_gap_and_takes_another_direction(self):
        walls = [*SQUEEZED, [1, 0, 10, 14, 0], *ring(1, (1, 0), (0, 1))]
        assert outcomes([], walls, ColumnFixture.displace_body_soil) == [([[0, 1, 6]], [FULL])]

    def test_passes_a_full_gap_between_two_layers(self):
        assert squeeze([1, 0, 8, 10, 3], [1, 0, 13, 15, 0]) == ([[2, 0, 6]], [FULL, [1, 0, 8, 10, 3]])

    def test_fills_a_gap_between_two_layers_and_goes_on(self):
        assert squeeze([1, 0, 8, 10, 1], [1, 0, 13, 15, 0]) == ([[2, 0, 4]], [FULL, [1, 0, 8, 10, 3]])

    def test_fills_a_gap_whose_soil_is_above_its_own_ceiling_and_goes_on(self):
        assert squeeze([1, 0, 8, 10, 7], [1, 0, 19, 20, 0]) == ([[2, 0, 4]], [FULL, [1, 0, 8, 10, 9]])

    def test_ends_in_a_gap_with_room_for_all(self):
        assert squeeze([1, 0, 8, 10, 1], [1, 0, 19, 20, 0]) == ([], [FULL, [1, 0, 8, 10, 7]])

    def test_takes_the_lowest_of_several_gaps(self):
        layers = [1, 0, 8, 10, 0], [1, 0, 11, 12, 0], [1, 0, 20, 21, 0]
        assert squeeze(*layers) == ([[2, 0, 5]], [FULL, [1, 0, 8, 10, 1]])

    def test_is_kept_on_the_top_layer_when_all_eight_directions_are_walls(self):
        assert squeeze([1, 0, -9, 50, 0]) == ([], [FULL, [0, 0, 14, 16, 6]])

    def test_does_not_cross_the_edge_of_the_site(self):
        result = outcomes([], SQUEEZED, ColumnFixture.displace_body_soil, half_size=0)
        assert result == [([], [FULL, [0, 0, 14, 16, 6]])]


# Terrain 7 high under steel that starts at 2: 5 too many.
HEAP, PRESS, PRESSED = [[0, 0, 7]], [[0, 0, 2, 4, 0]], [0, 0, 2]


def press(walls, terrain=(), **options):
    return [
        ground
        for ground, _ in outcomes(
            HEAP + list(terrain), PRESS + walls, ColumnFixture.displace_terrain, **options
        )
    ]


def closed(distance, *but):
    """Steel that rests on the ground, in every direction but those given."""
    return [[i, j, 0, top, soil] for i, j, _, top, soil in ring(distance, *but)]


class TestTerrain:
    def test_goes_to_any_neighbour_that_has_no_layer(self):
        assert press([]) == sorted(sorted([PRESSED, [i, j, 5]]) for i, j in AROUND)

    def test_goes_to_a_column_with_no_layer_however_deep_the_body_is_buried(self):
        assert press(closed(1, (1, 0)), terrain=[[1, 0, 90]]) == [[PRESSED, [1, 0, 95]]]

    def test_passes_columns_with_no_room_under_the_body(self):
        assert press(closed(1) + closed(2, (0, 1))) == [[PRESSED, [0, 2, 5]]]

    def test_fills_the_room_under_the_body_and_goes_on(self):
        walls = [[1, 0, 3, 9, 0], *closed(1, (1, 0)), *closed(2, (0, 1))]
        assert press(walls) == [[PRESSED, [0, 2, 2], [1, 0, 3]]]

    def test_is_kept_on_the_top_layer_when_every_ray_ends_at_the_edge(self):
        result = outcomes(HEAP, PRESS + closed(1), ColumnFixture.displace_terrain, half_size=1)
        assert result == [([PRESSED], [[0, 0, 2, 4, 5]])]

    @pytest.mark.parametrize(("i", "j"), AROUND)
    def test_goes_the_way_that_the_wall_moves(self, i, j):
        [(ground, _)] = outcomes(HEAP, PRESS, lambda columns: columns.displace_terrain((i, j)))
        assert ground == sorted([PRESSED, [i, j, 5]])

    def test_goes_far_ahead_of_a_moving_wall_rather_than_behind_it(self):
        walls = PRESS + [[1, j, 0, 9, 0] for j in (-1, 0, 1)]
        results = outcomes(HEAP, walls, lambda columns: columns.displace_terrain((1, 0)))
        assert [ground for ground, _ in results] == [[PRESSED, [2, 0, 5]]]

    def test_turns_back_where_the_wall_pushes_it_at_the_edge(self):
        results = outcomes(
            [[1, 0, 7]], [[1, 0, 2, 4, 0]], lambda columns: columns.displace_terrain((1, 0)), 1
        )
        landings = {(i, j) for ground, _ in results for i, j, height in ground if height == 5}
        assert landings == {(0, -1), (0, 0), (0, 1), (1, -1), (1, 1)}


class TestCheck:
    @pytest.mark.parametrize(
        ("terrain", "walls", "message"),
        [
            (HEAP, PRESS, r"inside steel at cell \[5, 5\]"),
            ([], SQUEEZED, r"inside steel at cell \[5, 5\]"),
            ([[1, -2, 5000]], [], r"steeper than its angle of repose at cell \[6, 3\]"),
            ([[1, -2, -5000]], [], r"steeper than its angle of repose beside the pocket at cell \[6, 3\]"),
            ([], [[0, 0, 8, 10, -1]], r"outside its pocket at cell \[5, 5\]"),
        ],
    )
    def test_names_the_fault_and_the_cell(self, terrain, walls, message):
        with pytest.raises(RuntimeError, match=message):
            ColumnFixture(5, terrain, walls, seed=0).check()
