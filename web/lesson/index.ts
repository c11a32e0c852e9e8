// Brings the figures in lesson.html to life. Each sleeps until it is scrolled into view.
import "./figures/best-move.ts";
import "./figures/descent-ascent.ts";
import "./figures/dimension.ts";
import "./figures/gradient.ts";
import "./figures/max-norm.ts";
import "./figures/remedy.ts";
import "./figures/steps.ts";
import "./figures/tangent.ts";
import "./figures/three-seven.ts";
import "./math-font.css";
