import { useEffect, useRef } from "preact/hooks";

const NEAR_THE_END = 40;

const scrollToEnd = (): void => scrollTo({ top: document.body.scrollHeight });

/** Keeps the end of the page in view as it grows, until the reader scrolls up. `follow` and `stay` overrule that. */
export function useFollowing(): { follow: () => void; stay: () => void } {
  const follows = useRef(true);
  useEffect(() => {
    let last = scrollY;
    function onScroll(): void {
      const isAtEnd = document.body.scrollHeight - scrollY - innerHeight < NEAR_THE_END;
      // The page may have grown since it was last scrolled, so only a move upwards is the reader's.
      if (isAtEnd || scrollY < last) follows.current = isAtEnd;
      last = scrollY;
    }
    const growth = new ResizeObserver(() => follows.current && scrollToEnd());
    growth.observe(document.body);
    addEventListener("scroll", onScroll);
    return () => {
      growth.disconnect();
      removeEventListener("scroll", onScroll);
    };
  }, []);
  return {
    follow() {
      follows.current = true;
      scrollToEnd();
    },
    stay: () => void (follows.current = false),
  };
}
