export interface ScreenShare {
  /** Asks the browser, which lets the owner choose what to show. */
  start(): Promise<void>;
  stop(): void;
  /** What is on show now, as a JPEG in base64. */
  frame(): string | undefined;
}

/** Enough to read a page, and small enough for one socket frame. */
const LONGEST_SIDE = 1568;
const MAX_BASE64_LENGTH = 900_000;

export function createScreenShare(onChange: (sharing: boolean) => void): ScreenShare {
  const video = Object.assign(document.createElement('video'), { muted: true });

  function stop(): void {
    for (const track of (video.srcObject as MediaStream | null)?.getTracks() ?? []) track.stop();
    video.srcObject = null;
    onChange(false);
  }

  return {
    async start(): Promise<void> {
      // Closing the browser's chooser is the usual way to say no.
      const stream = await navigator.mediaDevices.getDisplayMedia({ video: { frameRate: 2 } }).catch(() => undefined);
      if (!stream) return;
      for (const track of stream.getTracks()) track.onended = stop;
      video.srcObject = stream;
      await video.play();
      onChange(true);
    },
    stop,
    frame(): string | undefined {
      if (!video.srcObject) return undefined;
      const scale = Math.min(1, LONGEST_SIDE / Math.max(video.videoWidth, video.videoHeight));
      const size = { width: video.videoWidth * scale, height: video.videoHeight * scale };
      const canvas = Object.assign(document.createElement('canvas'), size);
      canvas.getContext('2d')?.drawImage(video, 0, 0, size.width, size.height);
      for (const quality of [0.8, 0.5, 0.2]) {
        const image = canvas.toDataURL('image/jpeg', quality).split(',')[1] ?? '';
        if (image.length <= MAX_BASE64_LENGTH) return image;
      }
      return undefined;
    },
  };
}
