import { sendForms } from "./forms.js";
import { listen, update } from "./live.js";

sendForms(() => {});
listen(update, () => location.reload());
