// The time since a lineup was painted, and how much of it the tab was hidden.

/** Call right after putting the image on the page. A hidden tab paints nothing, so this waits. */
export async function clockFromPaint() {
  // The first frame draws the image; the second begins once that is on the screen.
  await new Promise(requestAnimationFrame);
  await new Promise(requestAnimationFrame);

  const start = performance.now();
  const elapsed = () => Math.round(performance.now() - start);
  let hidden = 0;
  let hiddenSince = null;
  const onVisibility = () => {
    if (hiddenSince !== null) hidden += elapsed() - hiddenSince;
    hiddenSince = document.hidden ? elapsed() : null;
  };
  document.addEventListener("visibilitychange", onVisibility);

  return {
    start,
    elapsed,
    stop() {
      document.removeEventListener("visibilitychange", onVisibility);
      return { response_ms: elapsed(), hidden_ms: hidden };
    },
  };
}
