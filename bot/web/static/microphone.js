// The microphone button: one click starts a recording, and the next one, or the time limit, sends it.

export function setUpMicrophone(button, { takeReply, toast }) {
  const { seconds, refused, failed } = button.dataset;
  let recorder = null;
  let isStarting = false;
  let isDiscarded = false;

  async function start() {
    isStarting = true;
    try {
      record(await navigator.mediaDevices.getUserMedia({ audio: true }));
    } catch {
      toast(refused);
    }
    isStarting = false;
  }

  function record(stream) {
    recorder = new MediaRecorder(stream);
    isDiscarded = false;
    // It stops a second early, as the recording comes out a little longer than the timer.
    const timer = setTimeout(() => recorder.stop(), (Number(seconds) - 1) * 1000);
    recorder.ondataavailable = ({ data }) => isDiscarded || send(data);
    recorder.onstop = () => {
      clearTimeout(timer);
      for (const track of stream.getTracks()) track.stop();
      recorder = null;
      button.ariaPressed = "false";
    };
    recorder.start();
    button.ariaPressed = "true";
  }

  async function send(recording) {
    try {
      const query = new URLSearchParams({ reply_to: takeReply() ?? "" });
      const response = await fetch(`/voice?${query}`, { method: "POST", body: recording });
      if (!response.ok) toast(await response.text());
    } catch {
      toast(failed);
    }
  }

  function discardOnEscape(event) {
    if (event.key !== "Escape" || !recorder) return;
    event.stopPropagation();
    isDiscarded = true;
    recorder.stop();
  }

  button.onclick = () => (recorder ? recorder.stop() : isStarting || start());
  document.addEventListener("keydown", discardOnEscape, { capture: true });
}
