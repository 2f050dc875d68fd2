// OMPL's RRT-Connect on touchproof and on FCL: the time to plan, and how many of the paths collide.
//
// Usage: plan DATA [PROBLEMS]

#include <ompl/base/ScopedState.h>
#include <ompl/geometric/PathSimplifier.h>
#include <ompl/geometric/planners/rrt/RRTConnect.h>

#include <ctime>
#include <iostream>
#include <numeric>
#include <touchproof/ompl.hpp>

#include "fcl_robot.hpp"

namespace ob = ompl::base;
namespace og = ompl::geometric;
namespace tp = touchproof;
using Configuration = std::vector<double>;

constexpr int MOST_ITERATIONS = 20000;
// In radians. FCL judges every path at samples this far apart, so each collision that is counted is its own finding.
constexpr double JUDGE_STEP = 0.002;

// Four boards, three uprights, a back, and eight things on the boards.
static std::vector<Box> shelf() {
  std::vector<Box> boxes{{{0.01, 0.5, 0.55}, {0.8, 0, 0.55}}};
  for (const double y : {-0.5, 0.0, 0.5}) boxes.push_back({{0.15, 0.01, 0.55}, {0.65, y, 0.55}});
  for (const double z : {0.1, 0.4, 0.7, 1.0}) {
    boxes.push_back({{0.15, 0.5, 0.01}, {0.65, 0, z}});
    for (const double y : {-0.25, 0.25}) boxes.push_back({{0.04, 0.06, 0.08}, {0.6, y, z + 0.09}});
  }
  return boxes;
}

static double *values(const ob::State *state) { return state->as<ob::RealVectorStateSpace::StateType>()->values; }

static double cpu_seconds() {
  timespec time;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec + 1e-9 * time.tv_nsec;
}

// Every contender draws the same samples for a problem.
struct SeededSampler : ob::RealVectorStateSampler {
  SeededSampler(const ob::StateSpace *space, unsigned seed) : RealVectorStateSampler(space) { rng_.setLocalSeed(seed); }
};

struct Outcome {
  bool is_solved = false, collides = false, collides_simplified = false;
  double seconds = 0, seconds_simplified = 0;
  unsigned edges = 0;
};

struct Contender {
  std::string name;
  ob::SpaceInformationPtr space;
  std::vector<Outcome> outcomes = {};
};

// OMPL's own validator samples an edge at this share of the space's extent. Its default is 0.01.
static ob::SpaceInformationPtr on_fcl(const std::shared_ptr<tp::Robot> &robot, FclRobot &fcl, double resolution) {
  const auto space = std::make_shared<ob::SpaceInformation>(tp::ompl_space_information(robot)->getStateSpace());
  space->setStateValidityChecker([&fcl](const ob::State *state) { return !fcl.collides(values(state)); });
  space->setStateValidityCheckingResolution(resolution);
  space->setup();
  return space;
}

static bool collides(const og::PathGeometric &path, FclRobot &judge) {
  const ob::SpaceInformationPtr &space = path.getSpaceInformation();
  ob::ScopedState<> sample(space);
  for (unsigned at = 1; at < path.getStateCount(); ++at) {
    const ob::State *from = path.getState(at - 1), *to = path.getState(at);
    const double steps = std::ceil(space->distance(from, to) / JUDGE_STEP);
    for (double step = 1; step <= steps; ++step) {
      space->getStateSpace()->interpolate(from, to, step / steps, sample.get());
      if (judge.collides(values(sample.get()))) return true;
    }
  }
  return false;
}

static Outcome solve(const ob::SpaceInformationPtr &space, const std::array<Configuration, 2> &ends, unsigned seed,
                     FclRobot &judge) {
  space->getStateSpace()->setStateSamplerAllocator(
      [seed](const ob::StateSpace *of) { return std::make_shared<SeededSampler>(of, seed); });
  ob::ScopedState<> start(space), goal(space);
  start = ends[0];
  goal = ends[1];
  const auto problem = std::make_shared<ob::ProblemDefinition>(space);
  problem->setStartAndGoalStates(start, goal);
  og::RRTConnect planner(space);
  planner.setProblemDefinition(problem);
  planner.setup();

  Outcome outcome;
  int iterations = 0;
  const ob::PlannerTerminationCondition is_spent([&] { return ++iterations > MOST_ITERATIONS; });
  space->getMotionValidator()->resetMotionCounter();
  double began = cpu_seconds();
  outcome.is_solved = planner.solve(is_spent) == ob::PlannerStatus::EXACT_SOLUTION;
  outcome.seconds = cpu_seconds() - began;
  outcome.edges = space->getCheckedMotionCount();
  if (!outcome.is_solved) return outcome;

  og::PathGeometric &path = *problem->getSolutionPath()->as<og::PathGeometric>();
  outcome.collides = collides(path, judge);
  began = cpu_seconds();
  og::PathSimplifier(space).simplifyMax(path);
  outcome.seconds_simplified = outcome.seconds + cpu_seconds() - began;
  outcome.collides_simplified = collides(path, judge);
  return outcome;
}

// A random free configuration with the hand at the shelf's front or in it.
static Configuration reaching(const ob::SpaceInformationPtr &space, const tp::Robot &robot, const std::string &hand,
                              ob::StateSampler &sampler) {
  const Eigen::AlignedBox3d within(Eigen::Vector3d(0.45, -0.5, 0.1), Eigen::Vector3d(0.8, 0.5, 1));
  for (ob::ScopedState<> state(space);;) {
    sampler.sampleUniform(state.get());
    for (const tp_link_pose &link : robot.link_poses(state.reals())) {
      const bool reaches = link.name == hand && within.contains(Eigen::Vector3d(link.pose.position));
      if (reaches && space->isValid(state.get())) return state.reals();
    }
  }
}

static double mean(const std::vector<double> &numbers) {
  return std::accumulate(numbers.begin(), numbers.end(), 0.0) / numbers.size();
}

static double median(std::vector<double> numbers) {
  std::sort(numbers.begin(), numbers.end());
  return (numbers[(numbers.size() - 1) / 2] + numbers[numbers.size() / 2]) / 2;
}

// It counts the problems that every contender has solved.
static void report(const std::string &name, const std::vector<Contender> &contenders) {
  std::vector<size_t> solved;
  for (size_t at = 0; at < contenders[0].outcomes.size(); ++at) {
    const auto has_solved = [at](const Contender &contender) { return contender.outcomes[at].is_solved; };
    if (std::all_of(contenders.begin(), contenders.end(), has_solved)) solved.push_back(at);
  }
  if (solved.empty()) throw std::runtime_error("no problem was solved by all");
  std::printf("\n| %s, %zu problems | median, ms | mean, ms | mean with simplifying | edges | ", name.c_str(),
              solved.size());
  std::puts("paths that collide | once simplified |\n|---|--:|--:|--:|--:|--:|--:|");
  for (const Contender &contender : contenders) {
    std::vector<double> planning, in_all, edges;
    int bad = 0, bad_simplified = 0;
    for (const size_t at : solved) {
      const Outcome &outcome = contender.outcomes[at];
      planning.push_back(1e3 * outcome.seconds);
      in_all.push_back(1e3 * outcome.seconds_simplified);
      edges.push_back(outcome.edges);
      bad += outcome.collides;
      bad_simplified += outcome.collides_simplified;
    }
    std::printf("| %s | %.3g | %.3g | %.3g | %.0f | %d | %d |\n", contender.name.c_str(), median(planning),
                mean(planning), mean(in_all), mean(edges), bad, bad_simplified);
  }
  std::fflush(stdout);
}

static void race(const std::filesystem::path &data, const std::string &name, const std::string &hand, bool is_convex,
                 unsigned problems) {
  const std::string stem = data / "robots" / name / name, urdf = stem + ".urdf", srdf = stem + ".srdf";
  const auto load = [&](bool hulls) {
    tp_robot_options options{};
    options.srdf = srdf.c_str();
    options.hulls = hulls;
    const auto robot = std::make_shared<tp::Robot>(tp::Robot::read(urdf, options));
    int number = 0;
    for (const Box &box : shelf()) {
      robot->add_obstacle("box " + std::to_string(number++), tp::Shape::box(box.half_extents), box.center);
    }
    return robot;
  };
  const auto robot = load(false);
  FclRobot meshes(urdf, *robot, shelf(), false), hulls(urdf, *robot, shelf(), is_convex);
  std::vector<Contender> contenders{{"touchproof, meshes", tp::ompl_space_information(robot)},
                                    {"FCL, meshes", on_fcl(robot, meshes, 0.01)},
                                    {"FCL, meshes, 10 times the samples", on_fcl(robot, meshes, 0.001)}};
  if (is_convex) {
    contenders.push_back({"touchproof, hulls", tp::ompl_space_information(load(true))});
    contenders.push_back({"FCL, hulls", on_fcl(robot, hulls, 0.01)});
  }

  const ob::SpaceInformationPtr space = contenders[0].space;
  SeededSampler sampler(space->getStateSpace().get(), 1);
  for (unsigned posed = 0; posed < problems;) {
    const std::array ends{reaching(space, *robot, hand, sampler), reaching(space, *robot, hand, sampler)};
    if (!robot->motion_collides(ends[0], ends[1])) continue;
    ++posed;
    for (Contender &contender : contenders)
      contender.outcomes.push_back(solve(contender.space, ends, posed + 1, meshes));
  }
  report(name, contenders);
}

int main(int count, char **arguments) try {
  if (count < 2) throw std::runtime_error("usage: plan DATA [PROBLEMS]");
  ompl::msg::setLogLevel(ompl::msg::LOG_ERROR);
  ompl::RNG::setSeed(1);
  const unsigned problems = count > 2 ? std::stoul(arguments[2]) : 100;
  race(arguments[1], "panda", "panda_hand", true, problems);
  race(arguments[1], "ur5", "ee_link", false, problems);
} catch (const std::exception &error) {
  std::cerr << error.what() << '\n';
  return 1;
}
