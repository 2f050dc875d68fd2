// Vectors, poses and arrays from a caller's own types. A type is known by its methods, so no library of them is needed.

#ifndef TOUCHPROOF_ARGUMENTS_HPP
#define TOUCHPROOF_ARGUMENTS_HPP

#include <array>
#include <initializer_list>
#include <limits>
#include <touchproof/handle.hpp>
#include <type_traits>
#include <utility>

namespace touchproof {
namespace detail {

template <template <class> class Expression, class T, class = void>
inline constexpr bool has = false;
template <template <class> class Expression, class T>
inline constexpr bool has<Expression, T, std::void_t<Expression<T>>> = true;

template <class T>
using Size = decltype(std::size(std::declval<const T &>()));
template <class T>
using Data = decltype(std::data(std::declval<const T &>()));
template <class T>
using Columns = decltype(std::declval<const T &>().cols());
template <class T>
using Translation = decltype(std::declval<const T &>().translation());
template <class T>
using Quaternion = decltype(std::declval<const T &>().vec(), std::declval<const T &>().w());

// Entry `at` of a sequence, or of a matrix with one row or one column.
template <class T>
double entry(const T &numbers, size_t at) {
  if constexpr (has<Columns, T>) {
    require(numbers.rows() == 1 || numbers.cols() == 1, "a matrix was given for a vector");
    const auto index = static_cast<decltype(numbers.cols())>(at);
    return static_cast<double>(numbers.cols() == 1 ? numbers(index, 0) : numbers(0, index));
  } else {
    return static_cast<double>(numbers[at]);
  }
}

template <class T>
size_t size(const T &numbers) {
  return static_cast<size_t>(std::size(numbers));
}

// Rows of one width, flat. They come from a sequence of sequences, or from a matrix with a row for each.
template <class Number>
struct Rows {
  std::vector<Number> numbers;
  size_t count = 0, width = 0;

  Rows(std::initializer_list<std::initializer_list<Number>> rows) {
    for (const auto &row : rows) append(row.size(), [&](size_t at) { return row.begin()[at]; });
  }

  template <class T, class = Size<T>>
  Rows(const T &rows) {
    if constexpr (has<Columns, T>) {
      using Index = decltype(rows.cols());
      for (Index row = 0; row < rows.rows(); ++row) {
        append(static_cast<size_t>(rows.cols()), [&](size_t at) { return rows(row, static_cast<Index>(at)); });
      }
    } else {
      for (const auto &row : rows) append(detail::size(row), [&](size_t at) { return detail::entry(row, at); });
    }
  }

  // The numbers, if there are no rows or they have this width.
  const Number *of_width(size_t wanted, const char *otherwise) const {
    require(count == 0 || width == wanted, otherwise);
    return numbers.data();
  }

  uint32_t dimension() const { return count == 0 ? 3 : static_cast<uint32_t>(width); }

 private:
  template <class Get>
  void append(size_t length, Get get) {
    require(count++ == 0 || length == width, "the rows differ in length");
    width = length;
    for (size_t at = 0; at < length; ++at) {
      const double number = static_cast<double>(get(at));
      if constexpr (std::is_integral_v<Number>) {
        using Limits = std::numeric_limits<Number>;
        const bool fits = number >= Limits::min() && number <= Limits::max();
        require(fits && static_cast<Number>(number) == number, "an index is out of range, or not whole");
      }
      numbers.push_back(static_cast<Number>(number));
    }
  }
};

}  // namespace detail

// These are for arguments, and do not outlive a call.

// Points: `{{0, 0}, {1, 0}}`, a std::vector of arrays or of Eigen's vectors, or a matrix with a row for each.
using Points = detail::Rows<double>;
// Rows of three indices, in the same forms.
using Triangles = detail::Rows<uint32_t>;
using Cells = detail::Rows<int32_t>;

// A view of one item, or of an array of them.
template <class T>
struct Span {
  const T *data;
  size_t size;

  Span(const T &item) : data(&item), size(1) {}
  Span(const T *items, size_t count) : data(items), size(count) {}
  template <class Array, class = std::enable_if_t<std::is_same_v<detail::Data<Array>, const T *>>>
  Span(const Array &items) : data(std::data(items)), size(std::size(items)) {}
};

// The values of a configuration. Doubles that follow each other are not copied.
class Values {
 public:
  Values(std::initializer_list<double> values) : copy_(values), size_(values.size()) {}
  Values(Span<double> values) : view_(values.data), size_(values.size) {}

  template <class T, class = detail::Size<T>>
  Values(const T &values) : size_(detail::size(values)) {
    if constexpr (std::is_convertible_v<T, Span<double>> && !detail::has<detail::Columns, T>) {
      view_ = std::data(values);
    } else {
      copy_.reserve(size_);
      for (size_t at = 0; at < size_; ++at) copy_.push_back(detail::entry(values, at));
    }
  }

  const double *data() const { return view_ ? view_ : copy_.data(); }
  size_t size() const { return size_; }
  double operator[](size_t at) const { return data()[at]; }

 private:
  std::vector<double> copy_;
  const double *view_ = nullptr;
  size_t size_;
};

// A vector of either dimension: `{x, y}`, `{x, y, z}`, an array, or one of Eigen's.
struct Vec {
  uint32_t dimension;
  double numbers[3];

  Vec(double x, double y) : dimension(2), numbers{x, y, 0} {}
  Vec(double x, double y, double z) : dimension(3), numbers{x, y, z} {}

  template <class T, class = detail::Size<T>>
  Vec(const T &vector) : dimension(static_cast<uint32_t>(detail::size(vector))), numbers{} {
    detail::require(dimension == 2 || dimension == 3, "a vector needs 2 or 3 numbers");
    for (size_t at = 0; at < dimension; ++at) numbers[at] = detail::entry(vector, at);
  }

  // The numbers, if it has this dimension. C would read as many as it needs.
  const double *of_dimension(uint32_t wanted) const {
    detail::require(dimension == wanted,
                    dimension == 2 ? "the vector is 2D, and must be 3D here" : "the vector is 3D, and must be 2D here");
    return numbers;
  }
};

struct Pose : tp_pose {
  // At the origin in 3D, not turned.
  Pose() : Pose(0, 0, 0) {}
  Pose(double x, double y) : tp_pose{2, {x, y, 0}, {1, 0, 0, 0}} {}
  Pose(double x, double y, double z) : tp_pose{3, {x, y, z}, {0, 0, 0, 1}} {}
  Pose(const tp_pose &pose) : tp_pose(pose) {}

  // From a position, a homogeneous matrix, or a transform such as Eigen::Isometry3d.
  template <class T, class = std::enable_if_t<detail::has<detail::Size, T> || detail::has<detail::Translation, T>>>
  Pose(const T &given) : Pose(from(given)) {}

  // With the quaternion x, y, z, w.
  Pose(const Vec &at, const std::array<double, 4> &q)
      : tp_pose{3, {at.of_dimension(3)[0], at.numbers[1], at.numbers[2]}, {q[0], q[1], q[2], q[3]}} {}

  // With one of Eigen's.
  template <class T, class = detail::Quaternion<T>>
  Pose(const Vec &at, const T &q) : Pose(at, std::array<double, 4>{q.x(), q.y(), q.z(), q.w()}) {}

  static Pose planar(double x, double y, double angle) { return detail::answer<tp_pose>(tp_pose_planar, x, y, angle); }

  Pose operator*(const Pose &inner) const { return detail::answer<tp_pose>(tp_pose_compose, this, &inner); }
  Pose inverse() const { return detail::answer<tp_pose>(tp_pose_inverse, this); }

  // As a transform or a homogeneous matrix of fixed size, such as Eigen::Isometry3d.
  template <class T>
  T as() const {
    double columns[16];
    throw_if_failed(tp_pose_to_matrix(this, columns));
    T result;
    auto &matrix = result.matrix();
    const int side = static_cast<int>(dimension) + 1;
    detail::require(matrix.cols() == side && matrix.rows() <= side, "the matrix has another dimension than the pose");
    for (int at = 0; at < side * side; ++at) {
      using Number = std::decay_t<decltype(matrix(0, 0))>;
      if (at % side < matrix.rows()) matrix(at % side, at / side) = static_cast<Number>(columns[at]);
    }
    return result;
  }

 private:
  template <class T>
  static Pose from(const T &given) {
    if constexpr (detail::has<detail::Translation, T>) {
      return from_matrix(given.matrix(), true);
    } else {
      if constexpr (detail::has<detail::Columns, T>) {
        if (given.rows() > 1 && given.cols() > 1) return from_matrix(given, false);
      }
      const auto [axes, at] = Vec(given);
      return axes == 2 ? Pose(at[0], at[1]) : Pose(at[0], at[1], at[2]);
    }
  }

  // A transform may leave out the last row. A bare 3x3 matrix could be a pose in 2D or a rotation in 3D.
  template <class T>
  static Pose from_matrix(const T &matrix, bool is_transform) {
    const int side = static_cast<int>(matrix.cols());
    detail::require(is_transform ? side == 3 || side == 4 : side == 4 && matrix.rows() == 4,
                    "a pose needs a transform in 2D or 3D, or a 4x4 matrix");
    double columns[16];
    for (int at = 0; at < side * side; ++at) {
      const int row = at % side, column = at / side;
      columns[at] = row < matrix.rows() ? static_cast<double>(matrix(row, column)) : row == column ? 1.0 : 0.0;
    }
    return detail::answer<tp_pose>(tp_pose_from_matrix, static_cast<uint32_t>(side - 1), columns);
  }
};

// A ray without end, unless it is given one.
inline tp_ray ray(const Vec &origin, const Vec &direction, double max_time = std::numeric_limits<double>::infinity()) {
  const double *from = origin.numbers, *along = direction.of_dimension(origin.dimension);
  return {{from[0], from[1], from[2]}, {along[0], along[1], along[2]}, max_time};
}

// A straight cast. Its other terms are zero, and can be set afterwards.
inline tp_cast cast(const Vec &velocity, double duration) {
  tp_cast terms{};
  for (size_t at = 0; at < 3; ++at) terms.motion.velocity[at] = velocity.numbers[at];
  terms.duration = duration;
  return terms;
}

}  // namespace touchproof

#endif
