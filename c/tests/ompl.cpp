// The validators, on an edge that passes through a wire between two of OMPL's samples.

#include <ompl/base/DiscreteMotionValidator.h>
#include <ompl/base/spaces/SO2StateSpace.h>

#include <touchproof/ompl.hpp>

#include "check.h"

namespace ob = ompl::base;
namespace tp = touchproof;

int main() {
  const auto robot = std::make_shared<tp::Robot>(tp::Robot::read(ARM));
  robot->set_ignored("left_finger", "right_finger");
  const ob::SpaceInformationPtr space = tp::ompl_space_information(robot);
  const auto state = [&](std::vector<double> values) {
    const std::shared_ptr<ob::State> made(space->allocState(), [&](ob::State *old) { space->freeState(old); });
    space->getStateSpace()->copyFromReals(made.get(), values);
    return made;
  };
  const auto start = state({1.22, 1.5, 0, 0.01}), end = state({1.92, 1.5, 0, 0.01}),
             beyond = state({1.2, 1.7, 0, 0.01});
  const auto last = state({0, 0, 0, 0});
  std::pair<ob::State *, double> last_valid(last.get(), -1);
  CHECK(space->checkMotion(start.get(), end.get()) && space->checkMotion(start.get(), end.get(), last_valid));
  CHECK(last_valid.second == -1);
  CHECK(!space->isValid(beyond.get()) && !space->checkMotion(start.get(), beyond.get()));

  // Only the fingertips reach it. The space was made earlier, and sees the edit.
  robot->add_obstacle("wire", tp::Shape::capsule({0, 0.77, 0}, {0, 0.77, 1}, 0.0005));
  CHECK(space->isValid(start.get()) && ob::DiscreteMotionValidator(space).checkMotion(start.get(), end.get()));
  CHECK(!space->checkMotion(start.get(), end.get()) && !space->checkMotion(start.get(), end.get(), last_valid));
  CHECK(last_valid.second > 0.3 && last_valid.second < 0.5 && space->checkMotion(start.get(), last.get()));
  CHECK(space->getMotionValidator()->getValidMotionCount() == 3);
  NEAR(space->getStateValidityChecker()->clearance(start.get()),
       robot->clearance({1.22, 1.5, 0, 0.01})->separation.distance, 0);

  try {
    tp::OmplMotionValidator(std::make_shared<ob::SpaceInformation>(std::make_shared<ob::SO2StateSpace>()), robot);
    CHECK(false);
  } catch (const tp::Error &error) {
    CHECK(strstr(error.what(), "RealVectorStateSpace of 4"));
  }
}
