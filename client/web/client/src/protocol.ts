export * from "./generated/cairn/v1/cairn_pb.js";
