// A robot's checks for the planners of OMPL. Only this header needs OMPL, and touchproof.hpp does not include it.
//
// The states are those of a RealVectorStateSpace with a dimension for each of the robot's joints. The robot is shared,
// so planners see later edits to it; make none while one is running.

#ifndef TOUCHPROOF_OMPL_HPP
#define TOUCHPROOF_OMPL_HPP

#include <ompl/base/MotionValidator.h>
#include <ompl/base/SpaceInformation.h>
#include <ompl/base/StateValidityChecker.h>
#include <ompl/base/spaces/RealVectorStateSpace.h>

#include <algorithm>
#include <cmath>
#include <touchproof/robot.hpp>

namespace touchproof {
namespace detail {

// A robot, and the values of its states.
class OmplRobot {
 public:
  OmplRobot(const ompl::base::SpaceInformation &information, std::shared_ptr<const Robot> robot)
      : robot_(std::move(robot)) {
    require(robot_ != nullptr, "the robot is null");
    count_ = robot_->joints().size();
    // Any other space has edges that are not the straight lines which are checked.
    const auto &space = *information.getStateSpace();
    if (space.getType() != ompl::base::STATE_SPACE_REAL_VECTOR || space.getDimension() != count_) {
      throw Error(TP_ERROR_ARGUMENT,
                  "the state space must be a RealVectorStateSpace of " + std::to_string(count_) + " dimensions");
    }
  }

  const Robot *operator->() const { return robot_.get(); }
  Values values(const ompl::base::State *state) const {
    return Span<double>(state->as<ompl::base::RealVectorStateSpace::StateType>()->values, count_);
  }

 private:
  std::shared_ptr<const Robot> robot_;
  size_t count_;
};

}  // namespace detail

// A state is valid if it is within the space's bounds and the robot does not collide there.
class OmplValidityChecker : public ompl::base::StateValidityChecker {
 public:
  OmplValidityChecker(const ompl::base::SpaceInformationPtr &information, std::shared_ptr<const Robot> robot)
      : StateValidityChecker(information), robot_(*information, std::move(robot)) {
    specs_.clearanceComputationType = ompl::base::StateValidityCheckerSpecs::EXACT;
  }

  using StateValidityChecker::clearance;
  using StateValidityChecker::isValid;

  bool isValid(const ompl::base::State *state) const override {
    return si_->satisfiesBounds(state) && !robot_->collides(robot_.values(state));
  }

  // The least gap in the workspace, without padding.
  double clearance(const ompl::base::State *state) const override {
    const auto found = robot_->clearance(robot_.values(state));
    return found ? found->separation.distance : std::numeric_limits<double>::infinity();
  }

 private:
  detail::OmplRobot robot_;
};

// Checks the whole of each edge, where OMPL's own validator checks samples. It does not ask the space's validity
// checker, so constraints that you add there are not held along edges.
class OmplMotionValidator : public ompl::base::MotionValidator {
 public:
  OmplMotionValidator(const ompl::base::SpaceInformationPtr &information, std::shared_ptr<const Robot> robot)
      : MotionValidator(information), robot_(*information, std::move(robot)) {}

  bool checkMotion(const ompl::base::State *start, const ompl::base::State *end) const override {
    return counted(si_->satisfiesBounds(end) && !robot_->motion_collides(robot_.values(start), robot_.values(end)));
  }

  bool checkMotion(const ompl::base::State *start, const ompl::base::State *end,
                   std::pair<ompl::base::State *, double> &last_valid) const override {
    const bool is_within_bounds = si_->satisfiesBounds(end);
    const auto hit = robot_->first_hit(std::array{robot_.values(start), robot_.values(end)});
    if (hit || !is_within_bounds) {
      // No motion could leave a state that all but touches, so it backs off by one of the space's segments.
      const double segment = si_->getStateSpace()->getLongestValidSegmentLength(), length = si_->distance(start, end);
      last_valid.second = is_within_bounds && length > 0 ? std::max(0.0, hit->fraction - segment / length) : 0;
      if (last_valid.first) si_->getStateSpace()->interpolate(start, end, last_valid.second, last_valid.first);
    }
    return counted(!hit && is_within_bounds);
  }

 private:
  bool counted(bool is_valid) const {
    ++(is_valid ? valid_ : invalid_);
    return is_valid;
  }

  detail::OmplRobot robot_;
};

// A robot's joint space, with both checks set. A joint without limits goes from -pi to pi.
inline ompl::base::SpaceInformationPtr ompl_space_information(const std::shared_ptr<const Robot> &robot) {
  detail::require(robot != nullptr, "the robot is null");
  const double half_turn = std::acos(-1.0);
  const auto space = std::make_shared<ompl::base::RealVectorStateSpace>();
  for (const tp_robot_joint &joint : robot->joints()) {
    space->addDimension(joint.name, std::isfinite(joint.lower) ? joint.lower : -half_turn,
                        std::isfinite(joint.upper) ? joint.upper : half_turn);
  }
  const auto information = std::make_shared<ompl::base::SpaceInformation>(space);
  information->setStateValidityChecker(std::make_shared<OmplValidityChecker>(information, robot));
  information->setMotionValidator(std::make_shared<OmplMotionValidator>(information, robot));
  information->setup();
  return information;
}

}  // namespace touchproof

#endif
