// A URDF robot among boxes, on FCL and urdfdom. It takes only the names of joints and of pairs from touchproof.

#ifndef FCL_ROBOT_HPP
#define FCL_ROBOT_HPP

#include <fcl/fcl.h>
#include <urdf_parser/urdf_parser.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <touchproof.hpp>

struct Box {
  Eigen::Vector3d half_extents, center;
};

class FclRobot {
 public:
  // With `are_convex`, each mesh is taken for a convex one. Otherwise it has the tree that MoveIt gives it.
  FclRobot(const std::filesystem::path &urdf, const touchproof::Robot &named, const std::vector<Box> &boxes,
           bool are_convex)
      : meshes_(urdf.parent_path() / "meshes"), are_convex_(are_convex), model_(urdf::parseURDFFile(urdf)) {
    for (const tp_robot_joint &joint : named.joints()) joint_names_.push_back(joint.name);
    add_link(*model_->getRoot(), -1);
    for (size_t a = 0; a < pieces_.size(); ++a) {
      for (const tp_name_pair &pair : named.self_pairs()) {
        for (size_t b = 0; b < pieces_.size(); ++b) {
          if (links_[pieces_[a].link].name == pair.a && links_[pieces_[b].link].name == pair.b)
            pairs_.push_back({a, b});
        }
      }
    }
    for (const Box &box : boxes) {
      obstacles_.emplace_back(std::make_shared<fcl::Boxd>(2 * box.half_extents), Eigen::Matrix3d::Identity(),
                              box.center);
    }
  }

  bool collides(const double *q) {
    for (Link &link : links_) {
      if (link.parent < 0) continue;
      link.pose = links_[link.parent].pose * link.origin;
      if (link.value < 0) continue;
      const double value = link.multiplier * q[link.value] + link.offset;
      link.slides ? link.pose.translate(value * link.axis) : link.pose.rotate(Eigen::AngleAxisd(value, link.axis));
    }
    for (Piece &piece : pieces_) {
      piece.object.setTransform(links_[piece.link].pose * piece.origin);
      piece.object.computeAABB();
      for (const fcl::CollisionObjectd &obstacle : obstacles_) {
        if (touch(piece.object, obstacle)) return true;
      }
    }
    return std::any_of(pairs_.begin(), pairs_.end(),
                       [&](auto pair) { return touch(pieces_[pair.first].object, pieces_[pair.second].object); });
  }

 private:
  struct Link {
    std::string name;
    int parent, value = -1;
    bool slides = false;
    double multiplier = 1, offset = 0;
    Eigen::Vector3d axis;
    Eigen::Isometry3d origin, pose = Eigen::Isometry3d::Identity();
  };

  struct Piece {
    size_t link;
    Eigen::Isometry3d origin;
    fcl::CollisionObjectd object;
  };

  static bool touch(const fcl::CollisionObjectd &a, const fcl::CollisionObjectd &b) {
    static const fcl::CollisionRequestd request;
    if (!a.getAABB().overlap(b.getAABB())) return false;
    fcl::CollisionResultd result;
    return fcl::collide(&a, &b, request, result) > 0;
  }

  static Eigen::Vector3d vector(const urdf::Vector3 &given) { return {given.x, given.y, given.z}; }
  static Eigen::Isometry3d transform(const urdf::Pose &pose) {
    const auto &turn = pose.rotation;
    return Eigen::Translation3d(vector(pose.position)) * Eigen::Quaterniond(turn.w, turn.x, turn.y, turn.z);
  }

  void add_link(const urdf::Link &given, int parent) {
    const size_t number = links_.size();
    Link &link = links_.emplace_back();
    link.name = given.name;
    link.parent = parent;
    if (const auto &joint = given.parent_joint) {
      const auto &mimic = joint->mimic;
      const auto named = std::find(joint_names_.begin(), joint_names_.end(), mimic ? mimic->joint_name : joint->name);
      if (named != joint_names_.end()) link.value = static_cast<int>(named - joint_names_.begin());
      if (mimic) std::tie(link.multiplier, link.offset) = std::pair(mimic->multiplier, mimic->offset);
      link.slides = joint->type == urdf::Joint::PRISMATIC;
      link.axis = vector(joint->axis);
      link.origin = transform(joint->parent_to_joint_origin_transform);
    }
    for (const auto &piece : given.collision_array) {
      pieces_.push_back({number, transform(piece->origin), fcl::CollisionObjectd(geometry(*piece->geometry))});
    }
    for (const auto &child : given.child_links) add_link(*child, static_cast<int>(number));
  }

  // The benchmark's robots have only boxes and binary STL files.
  std::shared_ptr<fcl::CollisionGeometryd> geometry(const urdf::Geometry &given) const {
    if (const auto *box = dynamic_cast<const urdf::Box *>(&given)) return std::make_shared<fcl::Boxd>(vector(box->dim));
    std::ifstream file;
    file.exceptions(std::ios::failbit);
    file.open(meshes_ / std::filesystem::path(dynamic_cast<const urdf::Mesh &>(given).filename).filename(),
              std::ios::binary);
    uint32_t count;
    file.ignore(80).read(reinterpret_cast<char *>(&count), sizeof count);

    const auto vertices = std::make_shared<std::vector<Eigen::Vector3d>>();
    const auto faces = std::make_shared<std::vector<int>>();
    std::vector<fcl::Triangle> triangles(count);
    std::map<std::array<float, 3>, int> numbers;
    for (fcl::Triangle &triangle : triangles) {
      std::array<float, 3> corners[3];
      file.ignore(12).read(reinterpret_cast<char *>(corners), sizeof corners).ignore(2);
      faces->push_back(3);
      for (int at = 0; at < 3; ++at) {
        const auto [known, is_new] = numbers.emplace(corners[at], vertices->size());
        if (is_new) vertices->emplace_back(corners[at][0], corners[at][1], corners[at][2]);
        triangle[at] = faces->emplace_back(known->second);
      }
    }
    if (are_convex_) return std::make_shared<fcl::Convexd>(vertices, count, faces);
    const auto mesh = std::make_shared<fcl::BVHModel<fcl::OBBRSSd>>();
    mesh->beginModel();
    mesh->addSubModel(*vertices, triangles);
    mesh->endModel();
    return mesh;
  }

  std::filesystem::path meshes_;
  bool are_convex_;
  urdf::ModelInterfaceSharedPtr model_;
  std::vector<std::string> joint_names_;
  std::vector<Link> links_;
  std::vector<Piece> pieces_;
  std::vector<std::pair<size_t, size_t>> pairs_;
  std::vector<fcl::CollisionObjectd> obstacles_;
};

#endif
