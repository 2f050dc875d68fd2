// Steers an arm round a wire with OMPL's RRT-Connect. Every edge is checked whole, so none can slip through the wire.
//
// Usage: plan_with_ompl examples/arm/arm.urdf

#include <ompl/geometric/SimpleSetup.h>
#include <ompl/geometric/planners/rrt/RRTConnect.h>

#include <iostream>
#include <touchproof/ompl.hpp>

namespace tp = touchproof;
using Configuration = std::vector<double>;

static std::vector<Configuration> plan(std::shared_ptr<const tp::Robot> robot, const Configuration &start,
                                       const Configuration &goal) {
  const ompl::base::SpaceInformationPtr information = tp::ompl_space_information(robot);
  ompl::base::ScopedState<> first(information), last(information);
  first = start;
  last = goal;

  ompl::geometric::SimpleSetup setup(information);
  setup.setStartAndGoalStates(first, last);
  setup.setPlanner(std::make_shared<ompl::geometric::RRTConnect>(information));
  if (setup.solve(60.0) != ompl::base::PlannerStatus::EXACT_SOLUTION) throw std::runtime_error("no path was found");
  setup.simplifySolution();

  std::vector<Configuration> path;
  for (const ompl::base::State *state : setup.getSolutionPath().getStates()) {
    information->getStateSpace()->copyToReals(path.emplace_back(), state);
  }
  return path;
}

int main(int count, char **arguments) try {
  if (count != 2) throw std::runtime_error("usage: plan_with_ompl examples/arm/arm.urdf");
  ompl::msg::setLogLevel(ompl::msg::LOG_WARN);
  ompl::RNG::setSeed(1);

  const auto robot = std::make_shared<tp::Robot>(tp::Robot::read(arguments[1]));
  robot->set_ignored("left_finger", "right_finger");
  robot->add_obstacle("wire", tp::Shape::capsule({0, 0.55, 0}, {0, 0.55, 1}, 0.0005));

  const Configuration start{1, 1.5, 0, 0.01}, goal{3, 1.5, 0, 0.01};
  if (const auto hit = robot->first_hit(std::array{start, goal})) {
    std::cout << "On the straight way, " << hit->names.a << " meets " << hit->names.b << ".\n";
  }

  const std::vector<Configuration> path = plan(robot, start, goal);
  const bool collides = robot->first_hit(path).has_value();
  std::cout << "The planned path has " << path.size() << " waypoints, and " << (collides ? "collides" : "is free")
            << ".\n";
  return collides;
} catch (const std::exception &error) {
  std::cerr << error.what() << '\n';
  return 2;
}
