// An avatar's figure, as boxes. It stands at the origin, and faces +x with its right side toward +z.
import { BoxGeometry, BufferAttribute, type BufferGeometry, Color } from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";

/** A joint's height, and its shares of the figure's swing, pitch and spread. */
type Joint = [height: number, swing: number, pitch: number, spread: number];

interface Part {
  size: [number, number, number];
  centre: [number, number, number];
  joint: Joint;
  /** With none, it has the team's. */
  colour?: number;
}

const [SKIN, TROUSERS, LEATHER, EYE] = [0xe3b78f, 0x46506a, 0x3d2e24, 0x1a1d26];
const TRUNK: Joint = [0, 0, 0, 0];
const NECK: Joint = [1.42, 0, 0.7, 0];

const PARTS: Part[] = [
  { size: [0.26, 0.58, 0.42], centre: [0, 1.11, 0], joint: TRUNK },
  { size: [0.27, 0.08, 0.43], centre: [0, 0.78, 0], joint: TRUNK, colour: LEATHER },
  { size: [0.36, 0.32, 0.36], centre: [0, 1.56, 0], joint: NECK, colour: SKIN },
  // A cap, with a peak and a flap, shows from any side which way it looks.
  { size: [0.39, 0.11, 0.39], centre: [0, 1.745, 0], joint: NECK },
  { size: [0.12, 0.03, 0.36], centre: [0.25, 1.705, 0], joint: NECK },
  { size: [0.1, 0.2, 0.385], centre: [-0.143, 1.59, 0], joint: NECK, colour: LEATHER },
  ...[-1, 1].flatMap((side): Part[] => {
    const hip: Joint = [0.76, side, 0, 0];
    const shoulder: Joint = [1.32, -side, 0, side];
    return [
      { size: [0.02, 0.07, 0.055], centre: [0.18, 1.6, 0.08 * side], joint: NECK, colour: EYE },
      { size: [0.2, 0.62, 0.19], centre: [0, 0.45, 0.105 * side], joint: hip, colour: TROUSERS },
      { size: [0.27, 0.14, 0.2], centre: [0.03, 0.07, 0.105 * side], joint: hip, colour: LEATHER },
      { size: [0.17, 0.42, 0.14], centre: [0, 1.18, 0.285 * side], joint: shoulder },
      { size: [0.14, 0.2, 0.12], centre: [0, 0.87, 0.285 * side], joint: shoulder, colour: SKIN },
    ];
  }),
];

export function figureGeometry(): BufferGeometry {
  return mergeGeometries(
    PARTS.map(({ size, centre, joint, colour }) => {
      const box = new BoxGeometry(...size).translate(...centre);
      const forAll = (values: number[]): BufferAttribute =>
        new BufferAttribute(
          Float32Array.from({ length: 4 * box.attributes.position.count }, (_, at) => values[at % 4]),
          4,
        );
      const dye = colour === undefined ? [0, 0, 0, 1] : [...new Color(colour).toArray(), 0];
      return box.setAttribute("joint", forAll(joint)).setAttribute("dye", forAll(dye));
    }),
  );
}
