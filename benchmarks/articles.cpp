// The three articles' algorithms as C++ baselines, called through ctypes so that
// no process start is timed.
#include <algorithm>
#include <climits>
#include <cstdint>
#include <vector>

namespace {

struct Tiler {
  int32_t* labels;
  int64_t stride;
  int32_t next = 1;

  // Tile the square at (top, left) around its one covered cell.
  void tile(int top, int left, int side, int row, int column) {
    if (side == 1) return;
    const int32_t label = next++;
    const int half = side / 2;
    quadrant<0, 0>(top, left, half, row, column, label);
    quadrant<0, 1>(top, left, half, row, column, label);
    quadrant<1, 0>(top, left, half, row, column, label);
    quadrant<1, 1>(top, left, half, row, column, label);
  }

  template <int Low, int Right>
  void quadrant(int top, int left, int half, int row, int column, int32_t label) {
    if ((row >= top + half) != Low || (column >= left + half) != Right) {
      row = top + half - 1 + Low;
      column = left + half - 1 + Right;
      labels[row * stride + column] = label;
    }
    tile(top + Low * half, left + Right * half, half, row, column);
  }
};

struct Walker {
  const int64_t* values;
  int rows, columns;
  int64_t half;
  std::vector<char> visited;
  int shortest = INT_MAX;

  void walk(int row, int column, int64_t sum, int length) {
    if (row < 0 || row >= rows || column < 0 || column >= columns) return;
    const int cell = row * columns + column;
    if (visited[cell] || length > shortest) return;
    sum += values[cell];
    if (sum == half) {
      shortest = length;
      return;
    }
    visited[cell] = true;
    walk(row - 1, column, sum, length + 1);
    walk(row + 1, column, sum, length + 1);
    walk(row, column - 1, sum, length + 1);
    walk(row, column + 1, sum, length + 1);
    visited[cell] = false;
  }
};

}  // namespace

// Divide and conquer, with the lower-left call mended.
extern "C" void divide(int32_t* labels, int side, int row, int column) {
  labels[int64_t{row} * side + column] = 0;
  Tiler{labels, side}.tile(0, 0, side, row, column);
}

// The shortest path from the corner that holds half the total, or 0.
extern "C" int shortest_half(const int64_t* values, int rows, int columns) {
  int64_t total = 0;
  for (int cell = 0; cell < rows * columns; ++cell) total += values[cell];
  if (total % 2) return 0;
  Walker walker{values, rows, columns, total / 2, std::vector<char>(rows * columns, false)};
  walker.walk(0, 0, 0, 1);
  return walker.shortest == INT_MAX ? 0 : walker.shortest;
}

// The fewest pieces, no two of them neighbours, or -1. A state is a row's pieces and its
// dominated cells; as in the article, the whole table is scanned for live ones.
extern "C" int fewest_apart(const int32_t* blocked, int side) {
  const int masks = 1 << side, full = masks - 1;
  std::vector<int> fewest(size_t(side) * masks * masks, INT_MAX);
  auto at = [&](int row, int pieces) { return &fewest[(size_t(row) * masks + pieces) * masks]; };
  auto legal = [&](int row, int pieces) { return !(pieces & (blocked[row] | pieces << 1)); };
  auto spread = [&](int pieces) { return (pieces | pieces << 1 | pieces >> 1) & full; };

  for (int pieces = 0; pieces < masks; ++pieces)
    if (legal(0, pieces)) at(0, pieces)[spread(pieces)] = __builtin_popcount(pieces);
  for (int row = 1; row < side; ++row)
    for (int pieces = 0; pieces < masks; ++pieces) {
      if (!legal(row, pieces)) continue;
      const int cost = __builtin_popcount(pieces);
      for (int above = 0; above < masks; ++above) {
        if ((pieces & above) || !legal(row - 1, above)) continue;
        const int* before = at(row - 1, above);
        int& after = at(row, pieces)[spread(pieces) | above];
        for (int dominated = above; dominated < masks; ++dominated)
          if (before[dominated] != INT_MAX && (dominated | pieces) == full)
            after = std::min(after, before[dominated] + cost);
      }
    }
  int best = INT_MAX;
  for (int pieces = 0; pieces < masks; ++pieces) best = std::min(best, at(side - 1, pieces)[full]);
  return best == INT_MAX ? -1 : best;
}
