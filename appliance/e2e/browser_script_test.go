package e2e

// pageScript runs before every page's own, and is the half of the driver that must not lose a moment to the other.
const pageScript = `if (window === top) {
	// told gathers the passing messages, since on a busy machine one can come and go between two looks.
	window.told = "";

	// underWay holds when each open request began. A stream counts until its headers are there.
	const underWay = new Set();
	let lastBegan = 0;
	const follow = async (answer) => {
		const request = { began: lastBegan = performance.now() };
		underWay.add(request);
		try { return await answer } finally { underWay.delete(request) }
	};
	for (const [owner, name] of [[window, "fetch"], [Response.prototype, "json"], [Response.prototype, "text"], [Response.prototype, "blob"]]) {
		const original = owner[name];
		owner[name] = function (...given) { return follow(original.apply(this, given)) };
	}
	new MutationObserver((changes) => {
		for (const e of document.querySelectorAll(".mantine-Notification-root:not([data-told])")) {
			window.told += e.textContent;
			e.setAttribute("data-told", "");
		}
		// The page before stays on the screen while the code of the next is fetched.
		for (const e of changes.filter((c) => c.target === document.head).flatMap((c) => [...c.addedNodes])) {
			if (e.rel === "modulepreload" && document.readyState === "complete") {
				follow(new Promise((done) => ["load", "error"].forEach((end) => e.addEventListener(end, done))));
			}
		}
	}).observe(document, { childList: true, subtree: true });

	// settle waits until the page has its answers, has drawn them and has stopped moving. It gives up on what a test holds back.
	window.settle = async () => {
		const patience = 15000, began = performance.now();
		while (performance.now() - began < patience) {
			const looked = performance.now();
			const waiting = [...underWay].some((request) => looked - request.began < patience) ||
				document.getAnimations().some((a) => a.playState === "running" && a.effect.getTiming().iterations !== Infinity);
			if (waiting) {
				await new Promise((done) => setTimeout(done, 15));
				continue;
			}
			await new Promise((done) => { requestAnimationFrame(() => requestIdleCallback(done, { timeout: 1000 })); setTimeout(done, 2000) });
			if (lastBegan < looked) break;
		}
		return true;
	};

	// While an element is aimed at, a click or a key that would land on another is swallowed, and strayed says so.
	let aimed = null;
	window.strayed = false;
	for (const kind of ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "keydown", "beforeinput"]) {
		addEventListener(kind, (e) => {
			if (!aimed || !e.isTrusted) return;
			if (!aimed.contains(e.target)) {
				window.strayed = true;
				e.preventDefault();
				e.stopImmediatePropagation();
			} else if (kind === "click" || e.key === "Enter" || e.key === "Tab") {
				aimed = null;
			}
		}, true);
	}
	window.aimKeys = (field) => {
		aimed = field;
		window.strayed = false;
		field?.focus();
		field?.select();
		return !!field && document.activeElement === field;
	};
	// aimClick returns where to click, or nothing while something else lies on top. A passing message is moved out of the way.
	window.aimClick = (target) => {
		for (const scroll of target ? [() => target.scrollIntoViewIfNeeded(), () => target.scrollIntoView({ block: "center" })] : []) {
			scroll();
			const box = target.getClientRects()[0];
			if (!box) break;
			const at = [box.x + box.width / 2, box.y + box.height / 2], above = document.elementFromPoint(...at);
			if (target.contains(above)) {
				aimed = target;
				window.strayed = false;
				return at;
			}
			window.covering = above?.outerHTML.slice(0, 300);
			above?.closest(".mantine-Notification-root")?.style.setProperty("visibility", "hidden");
		}
		return [];
	};
	// landed ends the aim. A page that the click led to was never aimed at, so it says yes.
	window.landed = (click) => {
		const hit = click ? !aimed : !window.strayed;
		aimed = null;
		return hit;
	};
}`
